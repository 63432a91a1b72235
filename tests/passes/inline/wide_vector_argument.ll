; RUN: opt -passes=inline
; Inside @main, which has AVX, the call would pass its vector in another register than @last expects.
target triple = "x86_64-pc-linux-gnu"

define i32 @last(<8 x float> %v) noinline {
  %e = extractelement <8 x float> %v, i32 7
  %r = fptosi float %e to i32
  ret i32 %r
}

define internal i32 @mid() {
  %r = call i32 @last(<8 x float> <float 0.0, float 1.0, float 2.0, float 3.0, float 4.0, float 5.0, float 6.0, float 7.0>)
  ret i32 %r
}

define i32 @main() "target-features"="+avx" {
  %r = call i32 @mid()
  %bad = icmp ne i32 %r, 7
  %s = zext i1 %bad to i32
  ret i32 %s
}
