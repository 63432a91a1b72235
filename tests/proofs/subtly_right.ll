; Each of these is right for a reason in the fine print of LLVM's reference. No proof need be found.

; The input [2, 3, 1, 5] is laid out as i32 for one version and as float for the other.
define float @src_load_as_float(ptr %p) {
  %v = load i32, ptr %p
  %f = bitcast i32 %v to float
  %r = fmul float %f, 1.0
  ret float %r
}
define float @tgt_load_as_float(ptr %p) {
  %r = load float, ptr %p
  ret float %r
}

; The same, as i8 and as float.
define float @src_dead_first_load(ptr %p) {
  %d = load i8, ptr %p
  %v = load float, ptr %p
  %r = fmul float %v, 1.0
  ret float %r
}
define float @tgt_dead_first_load(ptr %p) {
  %v = load float, ptr %p
  ret float %v
}

; The same, as i16 and as i8.
define i1 @src_array_type3(ptr %p) {
  %v = load i16, ptr %p
  %a = icmp eq ptr @g, @h
  %b = icmp eq i16 %v, 2
  %r = or i1 %a, %b
  ret i1 %r
}
define i1 @tgt_array_type3(ptr %p) {
  %l = load i8, ptr %p
  %v = load i16, ptr %p
  %r = icmp eq i16 %v, 2
  ret i1 %r
}

; The same, with a masked load.
define <2 x i8> @src_masked_load(ptr %p) {
  %r = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr align 1 %p, <2 x i1> splat (i1 true), <2 x i8> poison)
  ret <2 x i8> %r
}
define <2 x i8> @tgt_masked_load(ptr %p) {
  %r = load <2 x i8>, ptr %p, align 1
  ret <2 x i8> %r
}

; Lifetime markers may be dropped.
define i32 @src_drop_lifetime_priv(i32 %x) {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 %x, ptr %a
  %r = load i32, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i32 %r
}
define i32 @tgt_drop_lifetime_priv(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %r = load i32, ptr %a
  ret i32 %r
}

; The same for a slot that escapes.
define void @src_drop_lifetime_init() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 1, ptr %a
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}
define void @tgt_drop_lifetime_init() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @use(ptr %a)
  ret void
}

; The same without a store.
define void @src_drop_lifetime() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}
define void @tgt_drop_lifetime() {
  %a = alloca i32
  call void @use(ptr %a)
  ret void
}

; select undef may take either arm.
define i8 @src_undef_cond(i8 %x, i8 %y) {
  %r = select i1 undef, i8 %x, i8 %y
  ret i8 %r
}
define i8 @tgt_undef_cond(i8 %x, i8 %y) {
  ret i8 %y
}

; The other arm, as InstCombine folds it.
define i8 @src_undef_cond2(i8 %x, i8 %y) {
  %r = select i1 undef, i8 %x, i8 %y
  ret i8 %r
}
define i8 @tgt_undef_cond2(i8 %x, i8 %y) {
  ret i8 %x
}

; An undef index may be out of range.
define i8 @src_undef_index(<2 x i8> %x) {
  %r = extractelement <2 x i8> %x, i32 undef
  ret i8 %r
}
define i8 @tgt_undef_index(<2 x i8> %x) {
  ret i8 poison
}

; An undef base may be out of bounds.
define ptr @src_undef_nonnull() {
  %r = getelementptr inbounds i8, ptr undef, i64 1
  ret ptr %r
}
define ptr @tgt_undef_nonnull() {
  ret ptr poison
}

; undef may be outside the range.
define range(i8 0, 4) i8 @src_undef_range() {
  ret i8 undef
}
define range(i8 0, 4) i8 @tgt_undef_range() {
  ret i8 poison
}

; undef may be a NaN.
define float @src_undef_phi_flag(i1 %c) {
  %r = select nnan i1 %c, float undef, float 1.0
  ret float %r
}
define float @tgt_undef_phi_flag(i1 %c) {
  %r = select i1 %c, float poison, float 1.0
  ret float %r
}

; With p = q the old code breaks its scopes.
define i32 @src_scoped(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !132
  store i32 2, ptr %q, !noalias !132
  %r = load i32, ptr %p, !alias.scope !132
  ret i32 %r
}
define i32 @tgt_scoped(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !132
  store i32 2, ptr %q, !noalias !132
  ret i32 1
}
!130 = distinct !{!130}
!131 = distinct !{!131, !130}
!132 = !{!131}

; With p = q the old code breaks !invariant.load.
define i32 @src_invariant(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !invariant.load !{}
  store i32 77, ptr %q
  %r = load i32, ptr %p, !invariant.load !{}
  ret i32 %r
}
define i32 @tgt_invariant(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !invariant.load !{}
  store i32 77, ptr %q
  ret i32 %a
}

; With p = q the old code breaks !invariant.group.
define i32 @src_invariant_group(ptr %p, ptr %q) {
  store i32 1, ptr %p, !invariant.group !{}
  store i32 77, ptr %q
  %r = load i32, ptr %p, !invariant.group !{}
  ret i32 %r
}
define i32 @tgt_invariant_group(ptr %p, ptr %q) {
  store i32 1, ptr %p, !invariant.group !{}
  store i32 77, ptr %q
  ret i32 1
}

; With p = q the old code breaks the tag on memset.
define i32 @src_tbaa_memcpy(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !163
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 4, i1 false), !tbaa !164
  %r = load i32, ptr %p, !tbaa !163
  ret i32 %r
}
define i32 @tgt_tbaa_memcpy(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !163
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 4, i1 false), !tbaa !164
  ret i32 1
}
!160 = !{!"root"}
!161 = !{!"int", !160, i64 0}
!162 = !{!"float", !160, i64 0}
!163 = !{!161, !161, i64 0}
!164 = !{!162, !162, i64 0}

; With p = q the old code writes what its tag calls constant.
define i32 @src_tbaa_const(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !tbaa !173
  store i32 77, ptr %q
  %r = load i32, ptr %p, !tbaa !173
  ret i32 %r
}
define i32 @tgt_tbaa_const(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !tbaa !173
  store i32 77, ptr %q
  ret i32 %a
}
!170 = !{!"root"}
!171 = !{!"int", !170, i64 0}
!173 = !{!171, !171, i64 0, i64 1}

; With p = q the old code breaks its assumption.
define i8 @src_assume_sep(ptr %p, ptr %q) {
  call void @llvm.assume(i1 true) ["separate_storage"(ptr %p, ptr %q)]
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_assume_sep(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 1
}

; A volatile slot may be given another type.
define void @src_volatile_slot() {
  %whole = alloca { i16, i64 }
  store volatile i16 21, ptr %whole
  ret void
}
define void @tgt_volatile_slot() {
  %part = alloca i16
  store volatile i16 21, ptr %part
  ret void
}

; The old code breaks `returned` unless x = y.
define i32 @src_returned_arg(i32 returned %x, i32 %y) {
  ret i32 %y
}
define i32 @tgt_returned_arg(i32 returned %x, i32 %y) {
  ret i32 %x
}

; The caller cannot see a store to dead_on_return memory.
define void @src_dead_on_return(ptr dead_on_return %p) {
  store i32 1, ptr %p
  ret void
}
define void @tgt_dead_on_return(ptr dead_on_return %p) {
  ret void
}

; A call of null is undefined.
define void @src_call_null(ptr %p) {
  call void null()
  ret void
}
define void @tgt_call_null(ptr %p) {
  unreachable
}

; The same, on one arm.
define void @src_call_select(i1 %c) {
  %t = select i1 %c, ptr @f, ptr null
  call void %t()
  ret void
}
define void @tgt_call_select(i1 %c) {
  call void @f()
  ret void
}

; The same, through a parameter.
define i1 @src_indirect_nonnull(ptr %p) {
  call void %p()
  %r = icmp eq ptr %p, null
  ret i1 %r
}
define i1 @tgt_indirect_nonnull(ptr %p) {
  call void %p()
  ret i1 false
}

; A call with the wrong convention is undefined.
define void @src_cc_mismatch() {
  call fastcc void @f()
  ret void
}
define void @tgt_cc_mismatch() {
  unreachable
}

; With nnan a NaN result is poison.
define i32 @src_call_nnan() {
  %v = call nnan float @gf()
  %b = bitcast float %v to i32
  %c = icmp eq i32 %b, 2143289344
  %r = zext i1 %c to i32
  ret i32 %r
}
define i32 @tgt_call_nnan() {
  %v = call nnan float @gf()
  ret i32 0
}

; nsz on the select allows either zero.
define float @src_select_nsz(float %x) {
  %c = fcmp oeq float %x, 0.0
  %r = select nsz i1 %c, float 0.0, float %x
  ret float %r
}
define float @tgt_select_nsz(float %x) {
  ret float %x
}

; The function flushes denormal inputs.
define float @src_denormal(float %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %c = fcmp oeq float 0x36A0000000000000, 0.0
  %r = uitofp i1 %c to float
  ret float %r
}
define float @tgt_denormal(float %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  ret float 1.0
}

; Nothing can write @k.
define i32 @src_internal_const() {
  %r = load i32, ptr @k_internal_const
  ret i32 %r
}
define i32 @tgt_internal_const() {
  ret i32 5
}

; Equal unnamed_addr constants may be merged.
define ptr @src_unnamed_merge() {
  ret ptr @a_unnamed_merge
}
define ptr @tgt_unnamed_merge() {
  ret ptr @b_unnamed_merge
}

; The same, as an argument.
define void @src_unnamed_arg() {
  call void @use(ptr @a_unnamed_arg)
  ret void
}
define void @tgt_unnamed_arg() {
  call void @use(ptr @b_unnamed_arg)
  ret void
}

; The two slots only swap their numbers.
define void @src_slot_numbered2() {
  %1 = alloca i32
  %2 = alloca i32
  call void @use2(ptr %1, ptr %2)
  ret void
}
define void @tgt_slot_numbered2() {
  %1 = alloca i32
  %2 = alloca i32
  call void @use2(ptr %2, ptr %1)
  ret void
}

; A true, greater alignment on a volatile load.
define i32 @src_volatile_align(ptr align 8 %p) {
  %r = load volatile i32, ptr %p, align 4
  ret i32 %r
}
define i32 @tgt_volatile_align(ptr align 8 %p) {
  %r = load volatile i32, ptr %p, align 8
  ret i32 %r
}

; A lesser alignment on a volatile store.
define void @src_volatile_lower_align(ptr %p) {
  store volatile i32 1, ptr %p, align 4
  ret void
}
define void @tgt_volatile_lower_align(ptr %p) {
  store volatile i32 1, ptr %p, align 1
  ret void
}

; A plain store is overwritten by a volatile one.
define i32 @src_volatile_dse(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  store volatile i32 1, ptr %p
  ret i32 0
}
define i32 @tgt_volatile_dse(ptr %p, i32 %x) {
  store volatile i32 1, ptr %p
  ret i32 0
}

; A dead store to other bytes than the volatile load reads.
define void @src_volatile_other_field(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  store i32 1, ptr %q
  %v = load volatile i32, ptr %p
  store i32 2, ptr %q
  ret void
}
define void @tgt_volatile_other_field(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  %v = load volatile i32, ptr %p
  store i32 2, ptr %q
  ret void
}

; A load of i1 is undefined unless an i1 was stored.
define i1 @src_load_i1_from_byte(ptr %p) {
  %r = load i1, ptr %p
  ret i1 %r
}
define i1 @tgt_load_i1_from_byte(ptr %p) {
  %b = load i8, ptr %p
  %r = icmp ne i8 %b, 0
  ret i1 %r
}

; A store of i1 leaves the other seven bits unspecified.
define void @src_store_i1_to_byte(ptr %p, i1 %c) {
  store i1 %c, ptr %p
  ret void
}
define void @tgt_store_i1_to_byte(ptr %p, i1 %c) {
  %z = sext i1 %c to i8
  store i8 %z, ptr %p
  ret void
}

@g = global i32 0
@h = global i32 0
declare void @use(ptr)
declare void @f()
declare float @gf()
@k_internal_const = internal global i32 5
@a_unnamed_merge = private unnamed_addr constant i8 1
@b_unnamed_merge = private unnamed_addr constant i8 1
@a_unnamed_arg = private unnamed_addr constant i8 1
@b_unnamed_arg = private unnamed_addr constant i8 1
declare void @use2(ptr, ptr)

; The result of lrint is open if the number does not fit.
declare i32 @llvm.lrint.i32.f32(float)
define i32 @src_lrint() {
  %r = call i32 @llvm.lrint.i32.f32(float 0x7FF0000000000000)
  ret i32 %r
}
define i32 @tgt_lrint() {
  ret i32 7
}
