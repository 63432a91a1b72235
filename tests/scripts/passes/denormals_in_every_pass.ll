; Where denormals count as zero, no pass computes with one, or drops an operation that would flush one.
; RUN: passwalk opt %s -passes=sccp,reassociate,gvn,instcombine > out.ll && grep 'fmul float 0x38' out.ll && grep 'fmul float %x, 1.0' out.ll && grep 'ret float 6.0' out.ll
define float @tiny() "denormal-fp-math-f32"="positive-zero" {
  %product = fmul float 0x3810000000000000, 0.25
  ret float %product
}
define float @flush(float %x) "denormal-fp-math"="dynamic,dynamic" {
  %flushed = fmul float %x, 1.0
  ret float %flushed
}
define float @normal() "denormal-fp-math"="preserve-sign" {
  %product = fmul float 2.0, 3.0
  ret float %product
}
