; RUN: opt -passes=sandbox-vectorizer -sbvec-passes=regions-from-bbs<narrow-lanes,forget-region>
; Only low bits matter.
define <4 x i8> @low_bits(<4 x i8> %a, <4 x i8> %b) {
  %x = zext <4 x i8> %a to <4 x i32>
  %y = zext <4 x i8> %b to <4 x i32>
  %p = mul <4 x i32> %x, %y
  %w = add <4 x i32> %p, splat (i32 300)
  %r = trunc <4 x i32> %w to <4 x i8>
  ret <4 x i8> %r
}

; The sum needs 9 bits.
define <4 x i8> @mean(<4 x i8> %a, <4 x i8> %b) {
  %x = zext <4 x i8> %a to <4 x i32>
  %y = zext <4 x i8> %b to <4 x i32>
  %s = add <4 x i32> %x, %y
  %w = lshr <4 x i32> %s, splat (i32 1)
  %r = trunc <4 x i32> %w to <4 x i8>
  ret <4 x i8> %r
}

; The difference may be negative, so the limits stay signed.
define <4 x i8> @clamp(<4 x i8> %a, <4 x i8> %b) {
  %x = zext <4 x i8> %a to <4 x i32>
  %y = zext <4 x i8> %b to <4 x i32>
  %d = sub <4 x i32> %x, %y
  %l = call <4 x i32> @llvm.smax.v4i32(<4 x i32> %d, <4 x i32> splat (i32 -9))
  %w = call <4 x i32> @llvm.smin.v4i32(<4 x i32> %l, <4 x i32> splat (i32 50))
  %r = trunc <4 x i32> %w to <4 x i8>
  ret <4 x i8> %r
}

; -128 - 127 fits 16 bits.
define <4 x i8> @signed_quotient(<4 x i8> %a, <4 x i8> %b) {
  %x = sext <4 x i8> %a to <4 x i32>
  %y = sext <4 x i8> %b to <4 x i32>
  %d = sub <4 x i32> %x, %y
  %w = sdiv <4 x i32> %d, splat (i32 3)
  %r = trunc <4 x i32> %w to <4 x i8>
  ret <4 x i8> %r
}

; The shift brings down bits that 16 do not hold.
define <4 x i8> @too_large(<4 x i8> %a, <4 x i8> %b) {
  %x = zext <4 x i8> %a to <4 x i32>
  %y = zext <4 x i8> %b to <4 x i32>
  %p = mul <4 x i32> %x, %y
  %q = add <4 x i32> %p, splat (i32 600)
  %w = lshr <4 x i32> %q, splat (i32 9)
  %r = trunc <4 x i32> %w to <4 x i8>
  ret <4 x i8> %r
}

define i32 @count(<4 x i8> %a, <4 x i8> %b) {
  %above = icmp ugt <4 x i8> %a, %b
  %ones = zext <4 x i1> %above to <4 x i32>
  %r = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %ones)
  ret i32 %r
}

define i32 @differs(<4 x i8> %got, <4 x i8> %wanted, i32 %earlier) {
  %bits = xor <4 x i8> %got, %wanted
  %word = bitcast <4 x i8> %bits to i32
  %r = or i32 %word, %earlier
  ret i32 %r
}

define i32 @main() {
  %count = call i32 @count(<4 x i8> <i8 -1, i8 -128, i8 127, i8 3>, <4 x i8> <i8 -1, i8 127, i8 -128, i8 -56>)
  %wrong0 = xor i32 %count, 1
  %low_bits = call <4 x i8> @low_bits(<4 x i8> <i8 -1, i8 -128, i8 127, i8 3>, <4 x i8> <i8 -1, i8 127, i8 -128, i8 -56>)
  %wrong1 = call i32 @differs(<4 x i8> %low_bits, <4 x i8> <i8 45, i8 -84, i8 -84, i8 -124>, i32 %wrong0)
  %mean = call <4 x i8> @mean(<4 x i8> <i8 -1, i8 -128, i8 127, i8 3>, <4 x i8> <i8 -1, i8 127, i8 -128, i8 -56>)
  %wrong2 = call i32 @differs(<4 x i8> %mean, <4 x i8> <i8 -1, i8 127, i8 127, i8 101>, i32 %wrong1)
  %clamp = call <4 x i8> @clamp(<4 x i8> <i8 -1, i8 -128, i8 127, i8 3>, <4 x i8> <i8 -1, i8 127, i8 -128, i8 -56>)
  %wrong3 = call i32 @differs(<4 x i8> %clamp, <4 x i8> <i8 0, i8 1, i8 -1, i8 -9>, i32 %wrong2)
  %signed_quotient = call <4 x i8> @signed_quotient(<4 x i8> <i8 -1, i8 -128, i8 127, i8 3>, <4 x i8> <i8 -1, i8 127, i8 -128, i8 -56>)
  %wrong4 = call i32 @differs(<4 x i8> %signed_quotient, <4 x i8> <i8 0, i8 -85, i8 85, i8 19>, i32 %wrong3)
  %too_large = call <4 x i8> @too_large(<4 x i8> <i8 -1, i8 -128, i8 127, i8 3>, <4 x i8> <i8 -1, i8 127, i8 -128, i8 -56>)
  %wrong5 = call i32 @differs(<4 x i8> %too_large, <4 x i8> <i8 -128, i8 32, i8 32, i8 2>, i32 %wrong4)
  %any = icmp ne i32 %wrong5, 0
  %status = zext i1 %any to i32
  ret i32 %status
}

declare <4 x i32> @llvm.smax.v4i32(<4 x i32>, <4 x i32>)
declare <4 x i32> @llvm.smin.v4i32(<4 x i32>, <4 x i32>)
declare i32 @llvm.vector.reduce.add.v4i32(<4 x i32>)
