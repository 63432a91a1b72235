; Each of these must be proved.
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

; Products commute at any width.
define i200 @src_wide_product(i200 %a, i200 %b) {
  %r = mul i200 %a, %b
  ret i200 %r
}
define i200 @tgt_wide_product(i200 %a, i200 %b) {
  %r = mul i200 %b, %a
  ret i200 %r
}

; A factor comes out of a sum.
define i64 @src_distribute(i64 %a, i64 %b, i64 %c) {
  %x = mul i64 %a, %b
  %y = mul i64 %a, %c
  %r = add i64 %x, %y
  ret i64 %r
}
define i64 @tgt_distribute(i64 %a, i64 %b, i64 %c) {
  %x = add i64 %c, %b
  %r = mul i64 %x, %a
  ret i64 %r
}

; A division by a constant is a product.
define i16 @src_tenth(i16 %x) {
  %r = udiv i16 %x, 10
  ret i16 %r
}
define i16 @tgt_tenth(i16 %x) {
  %w = zext i16 %x to i32
  %m = mul i32 %w, 52429
  %s = lshr i32 %m, 19
  %r = trunc i32 %s to i16
  ret i16 %r
}

; Neither operand can be negative.
define i64 @src_unsigned_division(i64 %x, i64 %y) {
  %a = lshr i64 %x, 1
  %b = and i64 %y, 1048575
  %r = sdiv i64 %a, %b
  ret i64 %r
}
define i64 @tgt_unsigned_division(i64 %x, i64 %y) {
  %a = lshr i64 %x, 1
  %b = and i64 %y, 1048575
  %r = udiv i64 %a, %b
  ret i64 %r
}

; The old sum is poison where it overflows.
define i1 @src_no_overflow(i32 %x) {
  %a = add nsw i32 %x, 1
  %r = icmp sgt i32 %a, %x
  ret i1 %r
}
define i1 @tgt_no_overflow(i32 %x) {
  ret i1 true
}

; The parameter is never poison.
define i8 @src_needless_freeze(i8 noundef %x) {
  %r = freeze i8 %x
  ret i8 %r
}
define i8 @tgt_needless_freeze(i8 noundef %x) {
  ret i8 %x
}

; The new freeze chooses what the old one could have.
define i8 @src_freeze_first(i8 %x) {
  %a = add i8 %x, 1
  %r = freeze i8 %a
  ret i8 %r
}
define i8 @tgt_freeze_first(i8 %x) {
  %f = freeze i8 %x
  %r = add i8 %f, 1
  ret i8 %r
}

; Undef may become any number.
define i8 @src_settle_undef(i1 %c) {
  %r = select i1 %c, i8 undef, i8 7
  ret i8 %r
}
define i8 @tgt_settle_undef(i1 %c) {
  ret i8 7
}

; A value outside its range is poison.
define i1 @src_range(i8 range(i8 0, 10) %x) {
  %r = icmp ult i8 %x, 10
  ret i1 %r
}
define i1 @tgt_range(i8 range(i8 0, 10) %x) {
  ret i1 true
}

; An assumption is a fact.
define i32 @src_assume(i32 %x) {
  %c = icmp eq i32 %x, 4
  call void @llvm.assume(i1 %c)
  ret i32 %x
}
define i32 @tgt_assume(i32 %x) {
  ret i32 4
}

; A rotation is a funnel shift.
define i32 @src_rotate(i32 %x) {
  %a = shl i32 %x, 5
  %b = lshr i32 %x, 27
  %r = or i32 %a, %b
  ret i32 %r
}
define i32 @tgt_rotate(i32 %x) {
  %r = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 5)
  ret i32 %r
}

; The second field says whether the sum wraps.
define i1 @src_carry(i32 %x, i32 %y) {
  %p = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %x, i32 %y)
  %r = extractvalue { i32, i1 } %p, 1
  ret i1 %r
}
define i1 @tgt_carry(i32 %x, i32 %y) {
  %s = add i32 %x, %y
  %r = icmp ult i32 %s, %y
  ret i1 %r
}

; A reduction adds the lanes.
define i8 @src_reduce(<2 x i8> %v) {
  %a = extractelement <2 x i8> %v, i32 0
  %b = extractelement <2 x i8> %v, i32 1
  %r = add i8 %b, %a
  ret i8 %r
}
define i8 @tgt_reduce(<2 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> %v)
  ret i8 %r
}

; Lanes lie lowest first.
define i16 @src_swap_lanes(<2 x i8> %v) {
  %s = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  %r = bitcast <2 x i8> %s to i16
  ret i16 %r
}
define i16 @tgt_swap_lanes(<2 x i8> %v) {
  %w = bitcast <2 x i8> %v to i16
  %r = call i16 @llvm.bswap.i16(i16 %w)
  ret i16 %r
}

; Sums of floats commute, and a comparison can be turned round.
define i1 @src_float_order(float %x, float %y) {
  %s = fadd float %x, %y
  %r = fcmp olt float %s, %x
  ret i1 %r
}
define i1 @tgt_float_order(float %x, float %y) {
  %s = fadd float %y, %x
  %n = fcmp ule float %x, %s
  %r = xor i1 %n, true
  ret i1 %r
}

; A switch with one case is a branch.
define i32 @src_switch(i32 %x) {
entry:
  switch i32 %x, label %no [ i32 3, label %yes ]
yes:
  ret i32 1
no:
  ret i32 0
}
define i32 @tgt_switch(i32 %x) {
  %c = icmp eq i32 %x, 3
  %r = zext i1 %c to i32
  ret i32 %r
}

; One call stands for two.
define void @src_merge_calls(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @use(i32 1)
  ret void
b:
  call void @use(i32 2)
  ret void
}
define void @tgt_merge_calls(i1 %c) {
  %v = select i1 %c, i32 1, i32 2
  call void @use(i32 %v)
  ret void
}

; A function that touches no memory gives the same again.
define i32 @src_pure_twice(i32 %x) {
  %a = call i32 @pure(i32 %x)
  call void @other()
  %b = call i32 @pure(i32 %x)
  %r = sub i32 %a, %b
  ret i32 %r
}
define i32 @tgt_pure_twice(i32 %x) {
  call void @other()
  ret i32 0
}

; Nothing reads the first store.
define void @src_dead_store(ptr %p) {
  store i32 1, ptr %p
  store i32 2, ptr %p
  call void @other()
  ret void
}
define void @tgt_dead_store(ptr %p) {
  store i32 2, ptr %p
  call void @other()
  ret void
}

; Two globals share no bytes.
define i32 @src_two_globals() {
  store i32 1, ptr @g
  store i32 2, ptr @h
  %r = load i32, ptr @g
  ret i32 %r
}
define i32 @tgt_two_globals() {
  store i32 2, ptr @h
  store i32 1, ptr @g
  ret i32 1
}

; Nothing else reaches what a noalias parameter does.
define i32 @src_noalias(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt_noalias(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

; A store of a float leaves every int alone.
define i32 @src_tbaa(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !4
  store float 2.0, ptr %q, !tbaa !5
  %r = load i32, ptr %p, !tbaa !4
  ret i32 %r
}
define i32 @tgt_tbaa(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !4
  store float 2.0, ptr %q, !tbaa !5
  ret i32 1
}

; A new object is none of the old ones.
define i32 @src_fresh(ptr %p) {
  %m = call ptr @malloc(i64 4)
  store i32 1, ptr %p
  store i32 2, ptr %m
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt_fresh(ptr %p) {
  %m = call ptr @malloc(i64 4)
  store i32 1, ptr %p
  store i32 2, ptr %m
  ret i32 1
}

; A load takes its bytes from a wider store.
define i8 @src_one_byte(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %q = getelementptr i8, ptr %p, i64 1
  %r = load i8, ptr %q
  ret i8 %r
}
define i8 @tgt_one_byte(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %s = lshr i32 %x, 8
  %r = trunc i32 %s to i8
  ret i8 %r
}

; A fill is a store of zero.
define void @src_fill(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)
  ret void
}
define void @tgt_fill(ptr %p) {
  store i32 0, ptr %p, align 1
  ret void
}

; A load can skip a copy.
define i32 @src_copy(ptr %p) {
  %s = alloca i64
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr %p, i64 8, i1 false)
  %r = load i32, ptr %s
  ret i32 %r
}
define i32 @tgt_copy(ptr %p) {
  %r = load i32, ptr %p, align 1
  ret i32 %r
}

; No call changes a constant.
define i8 @src_constant() {
  call void @other()
  %p = getelementptr i8, ptr @table, i64 1
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_constant() {
  call void @other()
  ret i8 98
}

; What is dereferenceable can be read early.
define i32 @src_speculate(i1 %c, ptr dereferenceable(4) align 4 %p) {
entry:
  br i1 %c, label %a, label %b
a:
  %v = load i32, ptr %p
  ret i32 %v
b:
  ret i32 0
}
define i32 @tgt_speculate(i1 %c, ptr dereferenceable(4) align 4 %p) {
  %v = load i32, ptr %p
  %r = select i1 %c, i32 %v, i32 0
  ret i32 %r
}

; A pointer comes back from memory as it went in.
define ptr @src_stored_pointer(ptr %p, ptr %q) {
  store ptr %q, ptr %p
  %r = load ptr, ptr %p
  ret ptr %r
}
define ptr @tgt_stored_pointer(ptr %p, ptr %q) {
  store ptr %q, ptr %p
  ret ptr %q
}

; An invariant product is computed once.
define i32 @src_hoist(i32 %n, i32 %k) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %m = mul i32 %k, %k
  %t = add i32 %s, %m
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %done
done:
  ret i32 %t
}
define i32 @tgt_hoist(i32 %n, i32 %k) {
entry:
  %m = mul i32 %k, %k
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %t = add i32 %s, %m
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %done
done:
  ret i32 %t
}

; The loop writes another global.
define i32 @src_hoist_load(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %v = load i32, ptr @g
  store i32 %i, ptr @h
  %t = add i32 %s, %v
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %done
done:
  ret i32 %t
}
define i32 @tgt_hoist_load(i32 %n) {
entry:
  %v = load i32, ptr @g
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  store i32 %i, ptr @h
  %t = add i32 %s, %v
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %done
done:
  ret i32 %t
}

; A phi holds what the slot did.
define i32 @src_promote_in_loop(i32 %n) {
entry:
  %a = alloca i32
  store i32 1, ptr %a
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %v = load i32, ptr %a
  %w = mul i32 %v, 3
  store i32 %w, ptr %a
  call void @other()
  %t = add i32 %s, %w
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %done
done:
  ret i32 %t
}
define i32 @tgt_promote_in_loop(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %v = phi i32 [ 1, %entry ], [ %w, %loop ]
  %w = mul i32 %v, 3
  call void @other()
  %t = add i32 %s, %w
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %done
done:
  ret i32 %t
}

; No run takes more than three iterations.
define i32 @src_unroll(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %t = add i32 %s, %x
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, 3
  br i1 %c, label %loop, label %done
done:
  ret i32 %t
}
define i32 @tgt_unroll(i32 %x) {
  %r = mul i32 %x, 3
  ret i32 %r
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}

; A read through a parameter keeps the promise, so it may be made earlier.
define i32 @src_hoist_in_argmem(ptr dereferenceable(4) align 4 %p, i1 noundef %c) memory(argmem: read) {
entry:
  br i1 %c, label %read, label %done
read:
  %v = load i32, ptr %p
  br label %done
done:
  %r = phi i32 [ %v, %read ], [ 0, %entry ]
  ret i32 %r
}
define i32 @tgt_hoist_in_argmem(ptr dereferenceable(4) align 4 %p, i1 noundef %c) memory(argmem: read) {
  %v = load i32, ptr %p
  %r = select i1 %c, i32 %v, i32 0
  ret i32 %r
}
