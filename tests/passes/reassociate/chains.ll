; RUN: opt -passes=reassociate
define i32 @invariant_first(i32 %n, i32 %m) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %d, %loop ]
  %a = add nsw i32 %i, %n
  %b = add nsw i32 %a, 3
  %c = add nsw i32 %b, %m
  %d = add nsw i32 %c, 4
  %again = icmp slt i32 %d, 15
  br i1 %again, label %loop, label %done
done:
  ret i32 %d
}

define i32 @cancel(i32 %x, i32 %y, i32 %z) {
  %a = sub i32 %x, %y
  %b = add i32 %z, %x
  %negative = sub i32 %a, %b
  %c = xor i32 %x, %negative
  %r = xor i32 %c, %x
  ret i32 %r
}

define i32 @in_order(i32 %x, i32 %y) {
  %a = mul nsw i32 %y, %x
  %r = mul nsw i32 %a, 5
  ret i32 %r
}

define float @floats(float %x) {
  %a = fadd float %x, 1.0
  %strict = fadd float %a, 2.0
  %b = fmul fast float %strict, 3.0
  %r = fmul reassoc nsz float %b, 4.0
  ret float %r
}

define i32 @main() {
  %twenty = call i32 @invariant_first(i32 1, i32 2)
  %minus_twenty = call i32 @cancel(i32 100, i32 8, i32 12)
  %status = add i32 %twenty, %minus_twenty
  ret i32 %status
}
