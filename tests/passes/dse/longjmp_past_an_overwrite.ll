; RUN: opt -passes=dse
; The call cannot read %p or unwind, but it can leave by longjmp, and then the first store is seen.
target triple = "x86_64-pc-linux-gnu"
@b = global [200 x i8] zeroinitializer, align 16
declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32) noreturn nounwind

define void @jump(i32 %i) noinline nounwind {
  %c = icmp eq i32 %i, 3
  br i1 %c, label %j, label %r
j:
  call void @longjmp(ptr @b, i32 1)
  unreachable
r:
  ret void
}

define void @w(ptr noalias %p) noinline {
  store i32 0, ptr %p
  call void @jump(i32 3) nounwind
  store i32 2, ptr %p
  ret void
}
@g = global i32 1

define i32 @main() {
  %r = call i32 @_setjmp(ptr @b) returns_twice
  %c = icmp eq i32 %r, 0
  br i1 %c, label %first, label %second
first:
  call void @w(ptr @g)
  ret i32 2
second:
  %v = load i32, ptr @g
  ret i32 %v
}
