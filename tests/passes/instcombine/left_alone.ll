; RUN: opt -passes=instcombine
; Each of these looks like a rule's left side, and is not.
@weak = extern_weak global i32
@replaceable = weak constant i32 1

define i256 @wide(i256 %x) {
  %r = mul i256 %x, 8
  ret i256 %r
}

define <2 x i1> @lanes(<2 x i8> %x) {
  %r = icmp ult <2 x i8> %x, zeroinitializer
  ret <2 x i1> %r
}

define ptr @equal_pointers(ptr %p, ptr %q) {
  %same = icmp eq ptr %p, %q
  %r = select i1 %same, ptr %p, ptr %q
  ret ptr %r
}

define i32 @globals() {
  %absent = icmp eq ptr @weak, null
  %value = load i32, ptr @replaceable
  %r = select i1 %absent, i32 %value, i32 7
  ret i32 %r
}

define i32 @undefined_input(i1 %c, i32 %may_be_poison) {
entry:
  br i1 %c, label %set, label %join
set:
  br label %join
join:
  %r = phi i32 [ undef, %entry ], [ %may_be_poison, %set ]
  ret i32 %r
}
