; Each line has one mistake, and reading goes on with the next.
define i32 @f(i32 %x, ptr %p, float %y) {
  %a = ad i32 %x, 1
  %b = add i32 %x 1
  %c = add i32 %x, i32 1
  %d = add int %x, 1
  %e = add i32 x, 1
  %f = 5
  %g = div i32 %x, 2
  %h = add exact i32 %x, 1
  %i = icmp lt i32 %x, 0
  %j = store i32 1, ptr %p
  %k = load i32, ptr %p, align 3
  %l = add i32 (mul i32 %x, 2), 1
  %m = call @f(i32 1)
  %n = add %x, 1
  %o = add i32 %x, –1
  // a comment
  %q = add i32 %x,
  ret i32 %x
}
