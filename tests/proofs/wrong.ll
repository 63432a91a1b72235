; Each of these must get a counterexample.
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

; A division rounds towards zero, and a shift does not.
define i32 @src_halve(i32 %x) {
  %r = sdiv i32 %x, 2
  ret i32 %r
}
define i32 @tgt_halve(i32 %x) {
  %r = lshr i32 %x, 1
  ret i32 %r
}

; The product can overflow.
define i200 @src_wide(i200 %a) {
  %m = mul i200 %a, 2
  %r = udiv i200 %m, 2
  ret i200 %r
}
define i200 @tgt_wide(i200 %a) {
  ret i200 %a
}

; One input in 2^64 tells them apart.
define i1 @src_magic(i64 %x) {
  %a = lshr i64 %x, 17
  %b = xor i64 %a, %x
  %r = icmp eq i64 %b, 8123456789012345678
  ret i1 %r
}
define i1 @tgt_magic(i64 %x) {
  ret i1 false
}

; The sum may overflow.
define i8 @src_new_flag(i8 %x) {
  %r = add i8 %x, 1
  ret i8 %r
}
define i8 @tgt_new_flag(i8 %x) {
  %r = add nsw i8 %x, 1
  ret i8 %r
}

; The result may now be poison.
define i8 @src_drop_freeze(i8 %x) {
  %r = freeze i8 %x
  ret i8 %r
}
define i8 @tgt_drop_freeze(i8 %x) {
  ret i8 %x
}

; Two freezes may choose differently.
define i8 @src_freeze_twice(i8 %x) {
  %f = freeze i8 %x
  %r = sub i8 %f, %f
  ret i8 %r
}
define i8 @tgt_freeze_twice(i8 %x) {
  %f = freeze i8 %x
  %e = freeze i8 %x
  %r = sub i8 %f, %e
  ret i8 %r
}

; Poison is worse than undef.
define i8 @src_undef_to_poison() {
  ret i8 undef
}
define i8 @tgt_undef_to_poison() {
  ret i8 poison
}

; Undef may be another number.
define i8 @src_to_undef() {
  ret i8 0
}
define i8 @tgt_to_undef() {
  ret i8 undef
}

; The other arm may be poison.
define i8 @src_select_of_undef(i1 %c, i8 %x) {
  %r = select i1 %c, i8 %x, i8 undef
  ret i8 %r
}
define i8 @tgt_select_of_undef(i1 %c, i8 %x) {
  ret i8 %x
}

; To branch on poison is undefined.
define i8 @src_select_to_branch(i1 %c) {
  %r = select i1 %c, i8 1, i8 2
  ret i8 %r
}
define i8 @tgt_select_to_branch(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  ret i8 1
b:
  ret i8 2
}

; The argument may be poison.
define i8 @src_new_noundef(i8 %x) {
  ret i8 0
}
define i8 @tgt_new_noundef(i8 noundef %x) {
  ret i8 0
}

; The result may be out of range.
define i8 @src_new_range(i8 %x) {
  ret i8 %x
}
define range(i8 0, 9) i8 @tgt_new_range(i8 %x) {
  ret i8 %x
}

; A lane is poison.
define <2 x i8> @src_lane(<2 x i8> %v) {
  ret <2 x i8> %v
}
define <2 x i8> @tgt_lane(<2 x i8> %v) {
  %r = shufflevector <2 x i8> %v, <2 x i8> %v, <2 x i32> <i32 0, i32 poison>
  ret <2 x i8> %r
}

; Infinity minus itself is NaN.
define double @src_float_difference(double %x) {
  %r = fsub double %x, %x
  ret double %r
}
define double @tgt_float_difference(double %x) {
  ret double 0.0
}

; Sums of floats round.
define float @src_float_regroup(float %x, float %y, float %z) {
  %s = fadd float %x, %y
  %r = fadd float %s, %z
  ret float %r
}
define float @tgt_float_regroup(float %x, float %y, float %z) {
  %s = fadd float %y, %z
  %r = fadd float %x, %s
  ret float %r
}

; NaN is not equal to itself.
define i1 @src_float_equal(float %x) {
  %r = fcmp oeq float %x, %x
  ret i1 %r
}
define i1 @tgt_float_equal(float %x) {
  ret i1 true
}

; The pointers may be equal.
define i32 @src_overlap(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt_overlap(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

; The stores may overlap.
define void @src_reorder(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i8 2, ptr %q
  ret void
}
define void @tgt_reorder(ptr %p, ptr %q) {
  store i8 2, ptr %q
  store i32 1, ptr %p
  ret void
}

; The pointer may lead to the global.
define i32 @src_global_through_pointer(ptr %p) {
  store i32 1, ptr @g
  store i32 2, ptr %p
  %r = load i32, ptr @g
  ret i32 %r
}
define i32 @tgt_global_through_pointer(ptr %p) {
  store i32 1, ptr @g
  store i32 2, ptr %p
  ret i32 1
}

; The global need not hold its first value.
define i32 @src_global_at_start() {
  %r = load i32, ptr @g
  ret i32 %r
}
define i32 @tgt_global_at_start() {
  ret i32 0
}

; The caller can see the global.
define void @src_lost_store() {
  store i32 1, ptr @g
  ret void
}
define void @tgt_lost_store() {
  ret void
}

; The pointer may be null.
define i32 @src_early_load(i1 %c, ptr %p) {
entry:
  br i1 %c, label %a, label %b
a:
  %v = load i32, ptr %p
  ret i32 %v
b:
  ret i32 0
}
define i32 @tgt_early_load(i1 %c, ptr %p) {
  %v = load i32, ptr %p
  %r = select i1 %c, i32 %v, i32 0
  ret i32 %r
}

; The pointer may not be aligned so.
define i32 @src_alignment(ptr %p) {
  %r = load i32, ptr %p, align 4
  ret i32 %r
}
define i32 @tgt_alignment(ptr %p) {
  %r = load i32, ptr %p, align 16
  ret i32 %r
}

; The step may leave the object.
define ptr @src_inbounds(ptr %p, i64 %i) {
  %r = getelementptr i8, ptr %p, i64 %i
  ret ptr %r
}
define ptr @tgt_inbounds(ptr %p, i64 %i) {
  %r = getelementptr inbounds i8, ptr %p, i64 %i
  ret ptr %r
}

; The call may write the global.
define i32 @src_past_call() {
  store i32 1, ptr @g
  call void @other()
  %r = load i32, ptr @g
  ret i32 %r
}
define i32 @tgt_past_call() {
  store i32 1, ptr @g
  call void @other()
  ret i32 1
}

; The callee is given the slot.
define i32 @src_escaped_slot() {
  %s = alloca i32
  store i32 1, ptr %s
  call void @take(ptr %s)
  %r = load i32, ptr %s
  ret i32 %r
}
define i32 @tgt_escaped_slot() {
  %s = alloca i32
  store i32 1, ptr %s
  call void @take(ptr %s)
  ret i32 1
}

; Calls are seen in order.
define void @src_call_order() {
  call void @use(i32 1)
  call void @other()
  ret void
}
define void @tgt_call_order() {
  call void @other()
  call void @use(i32 1)
  ret void
}

; The call may do anything.
define void @src_lost_call() {
  call void @other()
  ret void
}
define void @tgt_lost_call() {
  ret void
}

; Each call may give another result.
define i32 @src_same_result() {
  %a = call i32 @get()
  %b = call i32 @get()
  %r = sub i32 %a, %b
  ret i32 %r
}
define i32 @tgt_same_result() {
  %a = call i32 @get()
  %b = call i32 @get()
  ret i32 0
}

; The call may not return.
define i32 @src_division_before_call(i32 %x) {
  call void @other()
  %r = udiv i32 9, %x
  ret i32 %r
}
define i32 @tgt_division_before_call(i32 %x) {
  %r = udiv i32 9, %x
  call void @other()
  ret i32 %r
}

; Each volatile access counts.
define void @src_volatile(ptr %p) {
  store volatile i32 1, ptr %p
  store volatile i32 1, ptr %p
  ret void
}
define void @tgt_volatile(ptr %p) {
  store volatile i32 1, ptr %p
  ret void
}

; The loop writes what it reads.
define i32 @src_hoist_load(i32 %n, ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %v = load i32, ptr %p
  store i32 7, ptr %q
  %t = add i32 %s, %v
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %done
done:
  ret i32 %t
}
define i32 @tgt_hoist_load(i32 %n, ptr %p, ptr %q) {
entry:
  %v = load i32, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  store i32 7, ptr %q
  %t = add i32 %s, %v
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %done
done:
  ret i32 %t
}

; The loop runs once more.
define i32 @src_one_more(i32 %n) {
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
define i32 @tgt_one_more(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %t = add i32 %s, %i
  %j = add i32 %i, 1
  %c = icmp ule i32 %j, %n
  br i1 %c, label %loop, label %done
done:
  ret i32 %t
}

; The slot changes in the loop.
define i32 @src_stale_phi(i32 %n) {
entry:
  %a = alloca i32
  store i32 1, ptr %a
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %v = load i32, ptr %a
  store i32 %i, ptr %a
  %t = add i32 %s, %v
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %done
done:
  ret i32 %t
}
define i32 @tgt_stale_phi(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %t = add i32 %s, 1
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %done
done:
  ret i32 %t
}
