; RUN: opt -passes=instcombine
; What C spells out becomes one intrinsic, and what only looks like it stays.
define i8 @clamp_to_byte(i32 %x) {
  %high = icmp sgt i32 %x, 255
  %upper = select i1 %high, i32 255, i32 %x
  %low = icmp slt i32 %x, 0
  %both = select i1 %low, i32 0, i32 %upper
  %r = trunc i32 %both to i8
  ret i8 %r
}

define i16 @saturating_sum(i16 %a, i16 %b) {
  %wide.a = sext i16 %a to i32
  %wide.b = sext i16 %b to i32
  %sum = add nsw i32 %wide.a, %wide.b
  %low = icmp slt i32 %sum, -32768
  %lower = select i1 %low, i32 -32768, i32 %sum
  %high = icmp sgt i32 %sum, 32767
  %both = select i1 %high, i32 32767, i32 %lower
  %r = trunc i32 %both to i16
  ret i16 %r
}

define i32 @distance(i8 %a, i8 %b) {
  %wide.a = zext i8 %a to i32
  %wide.b = zext i8 %b to i32
  %d = sub nsw i32 %wide.a, %wide.b
  %below = icmp slt i32 %d, 0
  %minus = sub nsw i32 0, %d
  %r = select i1 %below, i32 %minus, i32 %d
  ret i32 %r
}

define i32 @rotate(i32 %x, i32 %n) {
  %up = shl i32 %x, %n
  %rest = sub i32 32, %n
  %down = lshr i32 %x, %rest
  %r = or i32 %up, %down
  ret i32 %r
}

; The bounds are the wrong way round, so this is no clamp.
define i32 @no_clamp(i32 %x) {
  %high = icmp sgt i32 %x, 5
  %upper = select i1 %high, i32 5, i32 %x
  %low = icmp slt i32 %x, 9
  %r = select i1 %low, i32 9, i32 %upper
  ret i32 %r
}

; The differences may wrap, so the sign of one says nothing about the comparison.
define i32 @no_distance(i32 %a, i32 %b) {
  %above = icmp sgt i32 %a, %b
  %p = sub i32 %a, %b
  %q = sub i32 %b, %a
  %r = select i1 %above, i32 %p, i32 %q
  ret i32 %r
}

; With a NaN, minnum would give the other operand.
define float @no_minnum(float %a, float %b) {
  %less = fcmp olt float %a, %b
  %r = select nsz i1 %less, float %a, float %b
  ret float %r
}
