; Is @tgt a right way to compute @src? Change either, and the Proof view answers.
; Try `exact` on the sdiv, or `udiv` and `lshr` in place of `sdiv` and `ashr`.

target datalayout = "e-i64:64"

define i32 @src(i32 %x) {
  %half = sdiv i32 %x, 2
  ret i32 %half
}

define i32 @tgt(i32 %x) {
  %half = ashr i32 %x, 1
  ret i32 %half
}
