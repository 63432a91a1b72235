; Each of these is wrong, though no counterexample need be found.
target datalayout = "e-i64:64-i128:128-n8:16:32:64"

@g = global i32 0
@h = global i32 0
@table = constant [4 x i8] c"abc\00"
declare void @other()
declare void @take(ptr)
declare void @use(i32)
declare i32 @get()
declare i32 @pure(i32) nounwind willreturn memory(none)
declare i32 @peek(ptr) nounwind willreturn memory(argmem: read)
declare noalias ptr @malloc(i64)
declare void @free(ptr)

; They differ only after many iterations.
define i32 @src_late(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %m = urem i32 %i, 3000000
  %t = add i32 %s, %m
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %done
done:
  ret i32 %t
}
define i32 @tgt_late(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %t = add i32 %s, %i
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %done
done:
  ret i32 %t
}

; The old loop may never end.
define i32 @src_endless(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %t = add i32 %s, 0
  %j = add i32 %i, 1
  %c = icmp ne i32 %n, 7
  br i1 %c, label %loop, label %done
done:
  ret i32 %t
}
define i32 @tgt_endless(i32 %n) {
  ret i32 0
}

; The freeze may choose anew in each iteration.
define i32 @src_freeze_sunk(i32 %n, i32 %x) {
entry:
  %f = freeze i32 %x
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  call void @use(i32 %f)
  %t = add i32 %s, 0
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %done
done:
  ret i32 %t
}
define i32 @tgt_freeze_sunk(i32 %n, i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %f = freeze i32 %x
  call void @use(i32 %f)
  %t = add i32 %s, 0
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %done
done:
  ret i32 %t
}

; Each use of what comes from undef may differ.
define i8 @src_undef_twice() {
  %a = add i8 undef, 1
  %r = mul i8 %a, 2
  ret i8 %r
}
define i8 @tgt_undef_twice() {
  %a = add i8 undef, 1
  %r = add i8 %a, %a
  ret i8 %r
}

; What comes from undef is not settled.
define i8 @src_frozen_undef() {
  %a = and i8 undef, 1
  %r = freeze i8 %a
  ret i8 %r
}
define i8 @tgt_frozen_undef() {
  %a = and i8 undef, 1
  ret i8 %a
}

; Equal addresses may lead to different objects.
define ptr @src_provenance(ptr %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  %r = select i1 %c, ptr %p, ptr %q
  ret ptr %r
}
define ptr @tgt_provenance(ptr %p, ptr %q) {
  ret ptr %q
}

; A write may race, even if it changes nothing.
define void @src_new_write(ptr dereferenceable(4) align 4 %p) {
  ret void
}
define void @tgt_new_write(ptr dereferenceable(4) align 4 %p) {
  %v = load i32, ptr %p
  store i32 %v, ptr %p
  ret void
}

; The object may be gone.
define i32 @src_after_free(ptr %p) {
  %r = load i32, ptr %p
  call void @free(ptr %p)
  ret i32 %r
}
define i32 @tgt_after_free(ptr %p) {
  %r = load i32, ptr %p
  call void @free(ptr %p)
  %late = load i32, ptr %p
  ret i32 %r
}

; The callee reads what is stored.
define i32 @src_reader(ptr %p) {
  %a = call i32 @peek(ptr %p)
  store i32 1, ptr %p
  %b = call i32 @peek(ptr %p)
  ret i32 %b
}
define i32 @tgt_reader(ptr %p) {
  %a = call i32 @peek(ptr %p)
  store i32 1, ptr %p
  ret i32 %a
}

; A pure function may still trap.
define i32 @src_pure_early(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  %v = call i32 @pure(i32 1)
  ret i32 %v
b:
  ret i32 0
}
define i32 @tgt_pure_early(i1 %c) {
  %v = call i32 @pure(i32 1)
  %r = select i1 %c, i32 %v, i32 0
  ret i32 %r
}

; Nothing shows that it does not unwind.
define void @src_new_attribute() {
  call void @other()
  ret void
}
define void @tgt_new_attribute() nounwind {
  call void @other()
  ret void
}

; Nothing shows that the callee keeps no copy.
define void @src_new_call_attribute(ptr %p) {
  call void @take(ptr %p)
  ret void
}
define void @tgt_new_call_attribute(ptr %p) {
  call void @take(ptr nocapture %p)
  ret void
}

; Nothing shows that they do not overlap.
define void @src_new_noalias(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret void
}
define void @tgt_new_noalias(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret void
}

; Nothing shows that it is read as an int.
define i32 @src_new_tag(ptr %p) {
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt_new_tag(ptr %p) {
  %r = load i32, ptr %p, !tbaa !4
  ret i32 %r
}

; The flag allows another zero.
define float @src_new_fast_math(float %x, float %y) {
  %r = fadd float %x, %y
  ret float %r
}
define float @tgt_new_fast_math(float %x, float %y) {
  %r = fadd nsz float %x, %y
  ret float %r
}

; The slot is read after its life.
define i32 @src_dead_slot() {
  %s = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %s)
  store i32 1, ptr %s
  %r = load i32, ptr %s
  call void @llvm.lifetime.end.p0(i64 4, ptr %s)
  ret i32 %r
}
define i32 @tgt_dead_slot() {
  %s = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %s)
  store i32 1, ptr %s
  call void @llvm.lifetime.end.p0(i64 4, ptr %s)
  %r = load i32, ptr %s
  ret i32 %r
}

; A memcpy must not overlap.
define void @src_overlapping_copy(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_overlapping_copy(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}

; An atomic load is not a plain one.
define i32 @src_atomic(ptr %p) {
  %r = load atomic i32, ptr %p seq_cst, align 4
  ret i32 %r
}
define i32 @tgt_atomic(ptr %p) {
  %r = load i32, ptr %p
  ret i32 %r
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
