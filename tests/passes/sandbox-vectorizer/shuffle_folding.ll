; RUN: opt -passes=sandbox-vectorizer
; Both operands are read backwards, so one shuffle of the sum does.
define void @f(ptr noalias %a, ptr noalias %b, ptr noalias %c) {
  %b0.p = getelementptr i32, ptr %b, i64 3
  %x0 = load i32, ptr %b0.p
  %c0.p = getelementptr i32, ptr %c, i64 3
  %y0 = load i32, ptr %c0.p
  %r0 = add i32 %x0, %y0
  %a0.p = getelementptr i32, ptr %a, i64 0
  store i32 %r0, ptr %a0.p
  %b1.p = getelementptr i32, ptr %b, i64 2
  %x1 = load i32, ptr %b1.p
  %c1.p = getelementptr i32, ptr %c, i64 2
  %y1 = load i32, ptr %c1.p
  %r1 = add i32 %x1, %y1
  %a1.p = getelementptr i32, ptr %a, i64 1
  store i32 %r1, ptr %a1.p
  %b2.p = getelementptr i32, ptr %b, i64 1
  %x2 = load i32, ptr %b2.p
  %c2.p = getelementptr i32, ptr %c, i64 1
  %y2 = load i32, ptr %c2.p
  %r2 = add i32 %x2, %y2
  %a2.p = getelementptr i32, ptr %a, i64 2
  store i32 %r2, ptr %a2.p
  %b3.p = getelementptr i32, ptr %b, i64 0
  %x3 = load i32, ptr %b3.p
  %c3.p = getelementptr i32, ptr %c, i64 0
  %y3 = load i32, ptr %c3.p
  %r3 = add i32 %x3, %y3
  %a3.p = getelementptr i32, ptr %a, i64 3
  store i32 %r3, ptr %a3.p
  ret void
}
