; RUN: opt -passes=instcombine
; One rule opens the way for the next.
define i32 @chain(i32 %x) {
  %six = mul i32 2, 3
  %a = add nsw i32 %six, %x
  %b = sub nsw i32 %a, 4
  %c = mul nsw i32 %b, 8
  %d = xor i32 %c, 0
  ret i32 %d
}

define i32 @strength(i32 %signed, i8 %byte) {
  %stays = sdiv i32 %signed, 4
  %small = zext i8 %byte to i32
  %shift = sdiv i32 %small, 4
  %mask = urem i32 %stays, 16
  %r = add i32 %shift, %mask
  ret i32 %r
}

; Factoring would add an instruction here, since both products are needed anyway.
define i32 @shared(i32 %x, i32 %y, i32 %z, ptr %p) {
  %xy = mul i32 %x, %y
  %xz = mul i32 %x, %z
  store volatile i32 %xy, ptr %p
  store volatile i32 %xz, ptr %p
  %r = add i32 %xy, %xz
  ret i32 %r
}

define i32 @main() {
  %a = call i32 @chain(i32 1)
  %b = call i32 @strength(i32 -7, i8 -1)
  %sum = add i32 %a, %b
  %status = sub i32 %sum, 102
  ret i32 %status
}
