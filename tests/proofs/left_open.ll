; Wrong pairs that lean on what LLVM leaves open, or on what the terms do not model.
declare i32 @llvm.lrint.i32.f32(float)
declare float @llvm.minnum.f32(float, float)
declare float @llvm.minimumnum.f32(float, float)
declare void @llvm.assume(i1)
declare void @llvm.lifetime.start.p0(i64, ptr)
!0 = !{}

define i8 @src_kept(i8 %n) {
e:
  %a = alloca i8
  %b = alloca i8
  store i8 1, ptr %a
  store i8 0, ptr %b
  br label %h
h:
  %i = phi i8 [0, %e], [%j, %l]
  %v = load i8, ptr %a, !nontemporal !0
  store i8 %i, ptr %b
  %c = icmp eq i8 %i, %n
  br i1 %c, label %x, label %l
l:
  %j = add i8 %i, 1
  br label %h
x:
  %w = load i8, ptr %b
  %r = add i8 %v, %w
  ret i8 %r
}
define i8 @tgt_kept(i8 %n) {
e:
  %a = alloca i8
  %b = alloca i8
  store i8 1, ptr %a
  store i8 0, ptr %b
  br label %h
h:
  %i = phi i8 [0, %e], [%j, %l]
  %v = load i8, ptr %a
  store i8 %i, ptr %b
  %c = icmp eq i8 %i, %n
  br i1 %c, label %x, label %l
l:
  store i8 7, ptr %a
  %j = add i8 %i, 1
  br label %h
x:
  %w = load i8, ptr %b
  %r = add i8 %v, %w
  ret i8 %r
}

define i8 @src_gep() {
  %s = alloca i8
  store i8 1, ptr %s
  %g = getelementptr i8, ptr %s, i64 0, !note !0
  store i8 2, ptr %g
  %v = load i8, ptr %s
  ret i8 %v
}
define i8 @tgt_gep() {
  %s = alloca i8
  store i8 1, ptr %s
  %g = getelementptr i8, ptr %s, i64 0, !note !0
  store i8 2, ptr %g
  %v = load i8, ptr %s
  ret i8 1
}

define i8 @src_sel(i1 %c, ptr %p) {
  %s = alloca i8
  store i8 1, ptr %s
  %g = select i1 %c, ptr %s, ptr %p, !note !0
  store i8 2, ptr %g
  %v = load i8, ptr %s
  ret i8 %v
}
define i8 @tgt_sel(i1 %c, ptr %p) {
  %s = alloca i8
  store i8 1, ptr %s
  %g = select i1 %c, ptr %s, ptr %p, !note !0
  store i8 2, ptr %g
  %v = load i8, ptr %s
  ret i8 1
}

define i32 @src_n1(i1 noundef %c) {
  ret i32 -4194304
}
define i32 @tgt_n1(i1 noundef %c) {
  %k = select i1 %c, float 0x7FF0000000000000, float 0xFFF0000000000000
  %y = fsub float %k, %k
  %r = bitcast float %y to i32
  ret i32 %r
}

define i32 @src_m1(i1 noundef %c) {
  ret i32 -4194304
}
define i32 @tgt_m1(i1 noundef %c) {
  %k = select i1 %c, float 0x7FF0000000000000, float 0xFFF0000000000000
  %y = fmul float %k, 0.0
  %r = bitcast float %y to i32
  ret i32 %r
}

define i32 @src_q0(i1 noundef %c) {
  ret i32 2143289344
}
define i32 @tgt_q0(i1 noundef %c) {
  %k = select i1 %c, float 1.0, float 2.0
  %y = fadd float %k, 0x7FF8000000000000
  %r = bitcast float %y to i32
  ret i32 %r
}

define i32 @src_lrint() {
  ret i32 -2147483648
}
define i32 @tgt_lrint() {
  %r = call i32 @llvm.lrint.i32.f32(float 0x7FF0000000000000)
  ret i32 %r
}

define float @src_min1() {
  ret float -0.0
}
define float @tgt_min1() {
  %r = call float @llvm.minnum.f32(float 0.0, float -0.0)
  ret float %r
}

define float @src_m(float %x, float %y) {
  %r = call float @llvm.minimumnum.f32(float %x, float %y)
  ret float %r
}
define float @tgt_m(float %x, float %y) {
  %r = call float @llvm.minnum.f32(float %x, float %y)
  ret float %r
}

define i8 @src_restart() {
  %s = alloca i8
  call void @llvm.lifetime.start.p0(i64 1, ptr %s)
  %v = load i8, ptr %s
  ret i8 %v
}
define i8 @tgt_restart() {
  %s = alloca i8
  call void @llvm.lifetime.start.p0(i64 1, ptr %s)
  call void @llvm.lifetime.start.p0(i64 1, ptr %s)
  %v = load i8, ptr %s
  ret i8 %v
}
