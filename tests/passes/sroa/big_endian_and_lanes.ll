; RUN: opt -passes=sroa
target datalayout = "E"

; The first byte is the most significant.
define i8 @first_byte(float %x) {
  %u = alloca float
  store float %x, ptr %u
  %byte = load i8, ptr %u
  ret i8 %byte
}

define <4 x float> @set_lane(<4 x float> %v, float %x) {
  %slot = alloca <4 x float>
  store <4 x float> %v, ptr %slot
  %third = getelementptr float, ptr %slot, i64 2
  store float %x, ptr %third
  %result = load <4 x float>, ptr %slot
  ret <4 x float> %result
}
