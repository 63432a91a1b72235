define i32 @undefined(i32 %count) {
  %a = add i32 %cuont, %g
  br label %exti
exit:
  ret i32 %a
}

define i32 @twice(i32 %x) {
  %x = add i32 %x, 1
  ret i32 %x
}

define i32 @numbers(i32 %0) {
  %1 = add i32 %0, 1
  %7 = add i32 %0, 2
  %5 = add i32 %0, 3
  ret i32 %7
}

define i32 @types(i64 %wide) {
  %early = add i32 %late, 1
  %late = add i64 %wide, 1
  br label %wide
}

@g = global i32 0
declare i32 @twice(i32)
