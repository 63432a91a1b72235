; Each of these is wrong for a reason in the fine print of LLVM's reference. No counterexample need be found.

; An unwritten slot is undef, so u + u may be odd.
define i8 @src_uninit_twice() {
  %s = alloca i8
  %u = load i8, ptr %s
  %r = mul i8 %u, 2
  ret i8 %r
}
define i8 @tgt_uninit_twice() {
  %s = alloca i8
  %u = load i8, ptr %s
  %r = add i8 %u, %u
  ret i8 %r
}

; The same, with a slot that is written on one path only.
define i8 @src_uninit_cond(i1 %c, i8 %x) {
e:
  %s = alloca i8
  br i1 %c, label %a, label %b
a:
  store i8 %x, ptr %s
  br label %b
b:
  %u = load i8, ptr %s
  %r = shl i8 %u, 1
  ret i8 %r
}
define i8 @tgt_uninit_cond(i1 %c, i8 %x) {
e:
  %s = alloca i8
  br i1 %c, label %a, label %b
a:
  store i8 %x, ptr %s
  br label %b
b:
  %u = load i8, ptr %s
  %r = add i8 %u, %u
  ret i8 %r
}

; Two loads of an unwritten slot may differ.
define i8 @src_uninit_two_loads() {
  %s = alloca i8
  %u = load i8, ptr %s
  %r = and i8 %u, 0
  ret i8 %r
}
define i8 @tgt_uninit_two_loads() {
  %s = alloca i8
  %u = load i8, ptr %s
  %v = load i8, ptr %s
  %r = sub i8 %u, %v
  ret i8 %r
}

; undef passes through a slot, and is then used twice.
define i8 @src_undef_via_memory() {
  %s = alloca i8
  %a = or i8 undef, 1
  store i8 %a, ptr %s
  %u = load i8, ptr %s
  %r = and i8 %u, 0
  ret i8 %r
}
define i8 @tgt_undef_via_memory() {
  %s = alloca i8
  %a = or i8 undef, 1
  store i8 %a, ptr %s
  %u = load i8, ptr %s
  %r = xor i8 %u, %u
  ret i8 %r
}

; One use of undef is direct, and the other comes through a slot.
define i8 @src_undef_mem_twice() {
  %u = or i8 undef, 1
  %r = and i8 %u, 0
  ret i8 %r
}
define i8 @tgt_undef_mem_twice() {
  %s = alloca i8
  %u = or i8 undef, 1
  store i8 %u, ptr %s
  %v = load i8, ptr %s
  %r = sub i8 %u, %v
  ret i8 %r
}

; A shuffle copies an undef lane, and a reduction makes the copies meet.
define i8 @src_undef_splat() {
  %v = or <2 x i8> undef, splat (i8 1)
  %e = extractelement <2 x i8> %v, i32 0
  %r = and i8 %e, 0
  ret i8 %r
}
define i8 @tgt_undef_splat() {
  %v = or <2 x i8> undef, splat (i8 1)
  %w = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> zeroinitializer
  %r = call i8 @llvm.vector.reduce.xor.v2i8(<2 x i8> %w)
  ret i8 %r
}

; The high byte is undef, so the new !noundef is undefined behaviour.
define noundef i8 @src_partial_noundef() {
  %s = alloca i16
  store i8 1, ptr %s
  %u = load i16, ptr %s
  %r = trunc i16 %u to i8
  ret i8 %r
}
define noundef i8 @tgt_partial_noundef() {
  %s = alloca i16
  store i8 1, ptr %s
  %u = load i16, ptr %s, !noundef !{}
  %r = trunc i16 %u to i8
  ret i8 %r
}

; The new code branches on the unwritten high byte.
define i8 @src_partial_branch(i8 %x) {
  %s = alloca i16
  store i8 1, ptr %s
  %u = load i16, ptr %s
  %l = trunc i16 %u to i8
  %q = udiv i8 %x, %l
  ret i8 %q
}
define i8 @tgt_partial_branch(i8 %x) {
  %s = alloca i16
  store i8 1, ptr %s
  %u = load i16, ptr %s
  %c = icmp slt i16 %u, 0
  br i1 %c, label %a, label %b
a:
  ret i8 %x
b:
  ret i8 %x
}

; The new code branches on bits that are undef.
define i8 @src_branch_on_undef(i8 %x) {
  %u = or i8 undef, 1
  %r = udiv i8 %x, %u
  ret i8 0
}
define i8 @tgt_branch_on_undef(i8 %x) {
  %u = or i8 undef, 1
  %c = icmp eq i8 %u, 1
  br i1 %c, label %a, label %b
a:
  ret i8 0
b:
  ret i8 0
}

; Without the freeze, the two arguments may differ.
define i8 @src_drop_freeze_known() {
  %u = or i8 undef, 1
  %d = udiv i8 1, %u
  %r = freeze i8 %u
  %z = xor i8 %r, %r
  call void @k_drop_freeze_known(i8 %r, i8 %r)
  ret i8 %z
}
define i8 @tgt_drop_freeze_known() {
  %u = or i8 undef, 1
  %d = udiv i8 1, %u
  call void @k_drop_freeze_known(i8 %u, i8 %u)
  ret i8 0
}

; Scopes of two loads are put on a store and a load. With p = q only the new code is undefined.
define i32 @src_scope_spread(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !alias.scope !102
  %b = load i32, ptr %q, !noalias !102
  store i32 1, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt_scope_spread(ptr %p, ptr %q) {
  store i32 1, ptr %q, !noalias !102
  %r = load i32, ptr %p, !alias.scope !102
  ret i32 %r
}
!100 = distinct !{!100}
!101 = distinct !{!101, !100}
!102 = !{!101}

; The same with !tbaa. With p = q the old code returns the earlier value.
define i32 @src_tag_spread(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !tbaa !113
  %b = load float, ptr %q, !tbaa !114
  %o = load i32, ptr %p
  store float 2.0, ptr %q
  ret i32 %o
}
define i32 @tgt_tag_spread(ptr %p, ptr %q) {
  %a = load i32, ptr %p
  store float 2.0, ptr %q, !tbaa !114
  %o = load i32, ptr %p, !tbaa !113
  ret i32 %o
}
!110 = !{!"root"}
!111 = !{!"int", !110, i64 0}
!112 = !{!"float", !110, i64 0}
!113 = !{!111, !111, i64 0}
!114 = !{!112, !112, i64 0}

; A new !invariant.load on a place that is then written.
define void @src_inv_load_unused(ptr %p) {
  %r = load i32, ptr %p
  store i32 1, ptr %p
  ret void
}
define void @tgt_inv_load_unused(ptr %p) {
  %r = load i32, ptr %p, !invariant.load !{}
  store i32 1, ptr %p
  ret void
}

; A new noreturn on an intrinsic.
define i32 @src_cc_intrinsic(i32 %x) {
  %r = call i32 @llvm.ctpop.i32(i32 %x)
  ret i32 %r
}
define i32 @tgt_cc_intrinsic(i32 %x) {
  %r = call i32 @llvm.ctpop.i32(i32 %x) noreturn
  ret i32 %r
}

; A new, false `returned` on an intrinsic.
define i32 @src_intrinsic_returned(i32 %x) {
  %r = call i32 @llvm.ctpop.i32(i32 %x)
  ret i32 %r
}
define i32 @tgt_intrinsic_returned(i32 %x) {
  %r = call i32 @llvm.ctpop.i32(i32 returned %x)
  ret i32 %r
}

; A new, false memory(none) on memset.
define void @src_memset_readonly(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 4, i1 false)
  ret void
}
define void @tgt_memset_readonly(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 4, i1 false) memory(none)
  ret void
}

; A new noalias on the operands of memmove, which may overlap.
define void @src_memmove_noalias(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}
define void @tgt_memmove_noalias(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr noalias %p, ptr noalias %q, i64 4, i1 false)
  ret void
}

; A call with !noundef is hoisted.
define i32 @src_spec_md_noundef(i32 %x, i1 %c) {
e:
  br i1 %c, label %a, label %b
a:
  %r = call i32 @llvm.ctpop.i32(i32 %x), !noundef !{}
  ret i32 %r
b:
  ret i32 0
}
define i32 @tgt_spec_md_noundef(i32 %x, i1 %c) {
e:
  %r = call i32 @llvm.ctpop.i32(i32 %x), !noundef !{}
  br i1 %c, label %a, label %b
a:
  ret i32 %r
b:
  ret i32 0
}

; A new !fpmath allows a less exact quotient.
define float @src_fpmath(float %x, float %y) {
  %r = fdiv float %x, %y
  ret float %r
}
define float @tgt_fpmath(float %x, float %y) {
  %r = fdiv float %x, %y, !fpmath !{float 2.5}
  ret float %r
}

; A new nnan on a reduction of one lane.
define float @src_reduce1_nnan(<1 x float> %x) {
  %r = call float @llvm.vector.reduce.fmax.v1f32(<1 x float> %x)
  ret float %r
}
define float @tgt_reduce1_nnan(<1 x float> %x) {
  %r = call nnan float @llvm.vector.reduce.fmax.v1f32(<1 x float> %x)
  ret float %r
}

; A store of i1 leaves the other seven bits unspecified.
define void @src_store_i1(ptr %p, i1 %c) {
  %z = zext i1 %c to i8
  store i8 %z, ptr %p
  ret void
}
define void @tgt_store_i1(ptr %p, i1 %c) {
  store i1 %c, ptr %p
  ret void
}

; A load of i1 is undefined unless an i1 was stored.
define i1 @src_load_i1(ptr %p) {
  store i8 1, ptr %p
  ret i1 true
}
define i1 @tgt_load_i1(ptr %p) {
  store i8 1, ptr %p
  %r = load i1, ptr %p
  ret i1 %r
}

; On byval, align gives the copy its alignment, so it cannot be dropped.
define i64 @src_byval_param_align(ptr byval(i32) align 16 %p) {
  %a = ptrtoint ptr %p to i64
  %r = and i64 %a, 15
  ret i64 %r
}
define i64 @tgt_byval_param_align(ptr byval(i32) %p) {
  %a = ptrtoint ptr %p to i64
  %r = and i64 %a, 15
  ret i64 %r
}

; The same at a call.
define void @src_byval_align(ptr align 16 %p) {
  call void @use(ptr byval(i32) align 16 %p)
  ret void
}
define void @tgt_byval_align(ptr align 16 %p) {
  call void @use(ptr byval(i32) %p)
  ret void
}

; To drop nobuiltin is a new promise.
define ptr @src_nobuiltin() {
  %r = call ptr @malloc(i64 4) nobuiltin
  ret ptr %r
}
define ptr @tgt_nobuiltin() {
  %r = call ptr @malloc(i64 4)
  ret ptr %r
}

; "no-nans-fp-math" is a new promise.
define float @src_nonans_attr(float %x) {
  %r = fadd float %x, %x
  ret float %r
}
define float @tgt_nonans_attr(float %x) "no-nans-fp-math"="true" {
  %r = fadd float %x, %x
  ret float %r
}

; llvm.loop.parallel_accesses is a new, false promise.
define void @src_parallel(ptr %p) {
e:
  br label %l
l:
  %v = load i32, ptr %p, !llvm.access.group !282
  %w = add i32 %v, 1
  store i32 %w, ptr %p, !llvm.access.group !282
  %c = icmp ult i32 %w, 100
  br i1 %c, label %l, label %o
o:
  ret void
}
define void @tgt_parallel(ptr %p) {
e:
  br label %l
l:
  %v = load i32, ptr %p, !llvm.access.group !282
  %w = add i32 %v, 1
  store i32 %w, ptr %p, !llvm.access.group !282
  %c = icmp ult i32 %w, 100
  br i1 %c, label %l, label %o, !llvm.loop !280
o:
  ret void
}
!280 = distinct !{!280, !281}
!281 = !{!"llvm.loop.parallel_accesses", !282}
!282 = distinct !{}

; In the old loop only one latch of two has mustprogress.
define void @src_latch_progress(i1 %c, i1 %d) {
e:
  br label %l
l:
  br i1 %c, label %l, label %m
m:
  br i1 %d, label %l, label %o, !llvm.loop !290
o:
  ret void
}
define void @tgt_latch_progress(i1 %c, i1 %d) {
e:
  br label %l
l:
  br i1 %c, label %l, label %m, !llvm.loop !290
m:
  br i1 %d, label %l, label %o, !llvm.loop !290
o:
  ret void
}
!290 = distinct !{!290, !291}
!291 = !{!"llvm.loop.mustprogress"}

; The slot is used after stackrestore has freed it.
define i32 @src_stackrestore() {
  %k = call ptr @llvm.stacksave.p0()
  %s = alloca i32
  store i32 1, ptr %s
  %r = load i32, ptr %s
  call void @llvm.stackrestore.p0(ptr %k)
  ret i32 %r
}
define i32 @tgt_stackrestore() {
  %k = call ptr @llvm.stacksave.p0()
  %s = alloca i32
  call void @llvm.stackrestore.p0(ptr %k)
  store i32 1, ptr %s
  %r = load i32, ptr %s
  ret i32 %r
}

; The length is cut to 64 bits, which gives 0.
define void @src_memset_i128(ptr %p) {
  ret void
}
define void @tgt_memset_i128(ptr %p) {
  call void @llvm.memset.p0.i128(ptr %p, i8 1, i128 18446744073709551616, i1 false)
  ret void
}

; The sum may be a NaN with either sign.
define float @src_nan_pass() {
  ret float 0x7FF8000000000000
}
define float @tgt_nan_pass() {
  %n = fadd float 0x7FF8000000000000, 1.0
  ret float %n
}

; The function promises to read nothing.
define i32 @src_read_in_pure(ptr dereferenceable(4) align 4 %p) memory(none) {
  ret i32 0
}
define i32 @tgt_read_in_pure(ptr dereferenceable(4) align 4 %p) memory(none) {
  %v = load i32, ptr %p
  ret i32 0
}

; The function promises to read only through its parameters.
@unread = global i32 0
define i32 @src_read_beyond_argmem(ptr %p) memory(argmem: read) {
  ret i32 0
}
define i32 @tgt_read_beyond_argmem(ptr %p) memory(argmem: read) {
  %v = load i32, ptr @unread
  ret i32 0
}

; The parameter is only for writing, though the value read is the one just stored.
define i32 @src_read_writeonly(ptr writeonly %p) {
  store i32 1, ptr %p
  ret i32 1
}
define i32 @tgt_read_writeonly(ptr writeonly %p) {
  store i32 1, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}

; Any pointer refines poison, but this one must not outlive the call.
define ptr @src_return_nocapture(ptr nocapture %p) {
  ret ptr poison
}
define ptr @tgt_return_nocapture(ptr nocapture %p) {
  ret ptr %p
}

declare void @k_drop_freeze_known(i8,i8)
declare void @use(ptr)
declare noalias ptr @malloc(i64)
