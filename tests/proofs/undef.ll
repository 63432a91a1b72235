; Each new version uses a value twice that may be undef, and so may see two values.
declare void @f(ptr)
declare noalias ptr @malloc(i64)
@k = constant [2 x i8] [i8 undef, i8 1]

define i8 @src_call() {
  %s = alloca i8
  call void @f(ptr %s)
  %u = load i8, ptr %s
  %r = mul i8 %u, 2
  ret i8 %r
}
define i8 @tgt_call() {
  %s = alloca i8
  call void @f(ptr %s)
  %u = load i8, ptr %s
  %r = add i8 %u, %u
  ret i8 %r
}

define i8 @src_loop(i8 %n) {
e:
  %s = alloca [2 x i8]
  %t = getelementptr i8, ptr %s, i64 1
  br label %h
h:
  %i = phi i8 [0, %e], [%j, %h]
  store i8 %i, ptr %t
  %j = add i8 %i, 1
  %c = icmp eq i8 %j, %n
  br i1 %c, label %x, label %h
x:
  %u = load i8, ptr %s
  %r = mul i8 %u, 2
  ret i8 %r
}
define i8 @tgt_loop(i8 %n) {
e:
  %s = alloca [2 x i8]
  %t = getelementptr i8, ptr %s, i64 1
  br label %h
h:
  %i = phi i8 [0, %e], [%j, %h]
  store i8 %i, ptr %t
  %j = add i8 %i, 1
  %c = icmp eq i8 %j, %n
  br i1 %c, label %x, label %h
x:
  %u = load i8, ptr %s
  %r = add i8 %u, %u
  ret i8 %r
}

define i8 @src_far(ptr %p) {
  store i8 undef, ptr %p
  %u0 = load i8, ptr %p
  %u1 = xor i8 %u0, 1
  %u2 = xor i8 %u1, 2
  %u3 = xor i8 %u2, 4
  %u4 = xor i8 %u3, 8
  %u = xor i8 %u4, 16
  %r = mul i8 %u, 2
  ret i8 %r
}
define i8 @tgt_far(ptr %p) {
  store i8 undef, ptr %p
  %u0 = load i8, ptr %p
  %u1 = xor i8 %u0, 1
  %u2 = xor i8 %u1, 2
  %u3 = xor i8 %u2, 4
  %u4 = xor i8 %u3, 8
  %u = xor i8 %u4, 16
  %r = add i8 %u, %u
  ret i8 %r
}

define i8 @src_far_select(i1 %c, ptr %p) {
  %s = alloca i8
  %q = select i1 %c, ptr %s, ptr %p
  %u0 = load i8, ptr %q
  %u1 = xor i8 %u0, 1
  %u2 = xor i8 %u1, 2
  %u3 = xor i8 %u2, 4
  %u4 = xor i8 %u3, 8
  %u = xor i8 %u4, 16
  %r = mul i8 %u, 2
  ret i8 %r
}
define i8 @tgt_far_select(i1 %c, ptr %p) {
  %s = alloca i8
  %q = select i1 %c, ptr %s, ptr %p
  %u0 = load i8, ptr %q
  %u1 = xor i8 %u0, 1
  %u2 = xor i8 %u1, 2
  %u3 = xor i8 %u2, 4
  %u4 = xor i8 %u3, 8
  %u = xor i8 %u4, 16
  %r = add i8 %u, %u
  ret i8 %r
}

define i8 @src_phi(i8 %n) {
e:
  %s = alloca i8
  %v = load i8, ptr %s
  br label %h
h:
  %u = phi i8 [0, %e], [%v, %h]
  %i = phi i8 [0, %e], [%j, %h]
  %j = add i8 %i, 1
  %c = icmp eq i8 %j, %n
  br i1 %c, label %x, label %h
x:
  %r = mul i8 %u, 2
  ret i8 %r
}
define i8 @tgt_phi(i8 %n) {
e:
  %s = alloca i8
  %v = load i8, ptr %s
  br label %h
h:
  %u = phi i8 [0, %e], [%v, %h]
  %i = phi i8 [0, %e], [%j, %h]
  %j = add i8 %i, 1
  %c = icmp eq i8 %j, %n
  br i1 %c, label %x, label %h
x:
  %r = add i8 %u, %u
  ret i8 %r
}

define i8 @src_dynamic(i8 %n) {
  %s = alloca i8, i8 %n
  %u = load i8, ptr %s
  %r = mul i8 %u, 2
  ret i8 %r
}
define i8 @tgt_dynamic(i8 %n) {
  %s = alloca i8, i8 %n
  %u = load i8, ptr %s
  %r = add i8 %u, %u
  ret i8 %r
}

define i8 @src_late_slot() {
e:
  br label %b
b:
  %s = alloca i8
  %u = load i8, ptr %s
  %r = mul i8 %u, 2
  ret i8 %r
}
define i8 @tgt_late_slot() {
e:
  br label %b
b:
  %s = alloca i8
  %u = load i8, ptr %s
  %r = add i8 %u, %u
  ret i8 %r
}

define i8 @src_malloc() {
  %s = call ptr @malloc(i64 1)
  %u = load i8, ptr %s
  %r = mul i8 %u, 2
  ret i8 %r
}
define i8 @tgt_malloc() {
  %s = call ptr @malloc(i64 1)
  %u = load i8, ptr %s
  %r = add i8 %u, %u
  ret i8 %r
}

define i8 @src_constant(i64 %i) {
  %s = getelementptr i8, ptr @k, i64 %i
  %u = load i8, ptr %s
  %r = mul i8 %u, 2
  ret i8 %r
}
define i8 @tgt_constant(i64 %i) {
  %s = getelementptr i8, ptr @k, i64 %i
  %u = load i8, ptr %s
  %r = add i8 %u, %u
  ret i8 %r
}

define i8 @src_volatile() {
  %s = alloca i8
  %u = load volatile i8, ptr %s
  %r = mul i8 %u, 2
  ret i8 %r
}
define i8 @tgt_volatile() {
  %s = alloca i8
  %u = load volatile i8, ptr %s
  %r = add i8 %u, %u
  ret i8 %r
}

define void @src_two_stores(ptr %p) {
  %s = alloca i8
  %u = load i8, ptr %s
  %z = zext i8 %u to i16
  %m = mul i16 %z, 257
  store i16 %m, ptr %p, align 1
  ret void
}
define void @tgt_two_stores(ptr %p) {
  %s = alloca i8
  %u = load i8, ptr %s
  %z = zext i8 %u to i16
  %m = mul i16 %z, 257
  store i16 %m, ptr %p, align 1
  store i8 %u, ptr %p
  ret void
}

define <2 x i8> @src_splat() {
  %u = and i8 undef, 1
  %a = insertelement <2 x i8> poison, i8 %u, i32 0
  %r = shufflevector <2 x i8> %a, <2 x i8> poison, <2 x i32> zeroinitializer
  ret <2 x i8> %r
}
define <2 x i8> @tgt_splat() {
  %u = and i8 undef, 1
  %a = insertelement <2 x i8> poison, i8 %u, i32 0
  %r = insertelement <2 x i8> %a, i8 %u, i32 1
  ret <2 x i8> %r
}

define <2 x i8> @src_bitcast() {
  %u = and i8 undef, 1
  %z = zext i8 %u to i16
  %m = mul i16 %z, 257
  %r = bitcast i16 %m to <2 x i8>
  ret <2 x i8> %r
}
define <2 x i8> @tgt_bitcast() {
  %u = and i8 undef, 1
  %a = insertelement <2 x i8> poison, i8 %u, i32 0
  %r = insertelement <2 x i8> %a, i8 %u, i32 1
  ret <2 x i8> %r
}
