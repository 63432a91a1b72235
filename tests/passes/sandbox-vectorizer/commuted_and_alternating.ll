; RUN: opt -passes=sandbox-vectorizer
; Operands are lined up, and two operations are blended.
define void @commuted(ptr noalias %a, ptr noalias %b, ptr noalias %c) {
  %b0.p = getelementptr i32, ptr %b, i64 0
  %x0 = load i32, ptr %b0.p
  %c0.p = getelementptr i32, ptr %c, i64 0
  %y0 = load i32, ptr %c0.p
  %r0 = mul nsw i32 %y0, %x0
  %a0.p = getelementptr i32, ptr %a, i64 0
  store i32 %r0, ptr %a0.p
  %b1.p = getelementptr i32, ptr %b, i64 1
  %x1 = load i32, ptr %b1.p
  %c1.p = getelementptr i32, ptr %c, i64 1
  %y1 = load i32, ptr %c1.p
  %r1 = mul nsw i32 %x1, %y1
  %a1.p = getelementptr i32, ptr %a, i64 1
  store i32 %r1, ptr %a1.p
  %b2.p = getelementptr i32, ptr %b, i64 2
  %x2 = load i32, ptr %b2.p
  %c2.p = getelementptr i32, ptr %c, i64 2
  %y2 = load i32, ptr %c2.p
  %r2 = mul nsw i32 %y2, %x2
  %a2.p = getelementptr i32, ptr %a, i64 2
  store i32 %r2, ptr %a2.p
  %b3.p = getelementptr i32, ptr %b, i64 3
  %x3 = load i32, ptr %b3.p
  %c3.p = getelementptr i32, ptr %c, i64 3
  %y3 = load i32, ptr %c3.p
  %r3 = mul nsw i32 %x3, %y3
  %a3.p = getelementptr i32, ptr %a, i64 3
  store i32 %r3, ptr %a3.p
  ret void
}

define void @alternating(ptr noalias %a, ptr noalias %b, ptr noalias %c) {
  %b0.p = getelementptr float, ptr %b, i64 0
  %x0 = load float, ptr %b0.p
  %c0.p = getelementptr float, ptr %c, i64 0
  %y0 = load float, ptr %c0.p
  %r0 = fsub float %x0, %y0
  %a0.p = getelementptr float, ptr %a, i64 0
  store float %r0, ptr %a0.p
  %b1.p = getelementptr float, ptr %b, i64 1
  %x1 = load float, ptr %b1.p
  %c1.p = getelementptr float, ptr %c, i64 1
  %y1 = load float, ptr %c1.p
  %r1 = fadd float %x1, %y1
  %a1.p = getelementptr float, ptr %a, i64 1
  store float %r1, ptr %a1.p
  %b2.p = getelementptr float, ptr %b, i64 2
  %x2 = load float, ptr %b2.p
  %c2.p = getelementptr float, ptr %c, i64 2
  %y2 = load float, ptr %c2.p
  %r2 = fsub float %x2, %y2
  %a2.p = getelementptr float, ptr %a, i64 2
  store float %r2, ptr %a2.p
  %b3.p = getelementptr float, ptr %b, i64 3
  %x3 = load float, ptr %b3.p
  %c3.p = getelementptr float, ptr %c, i64 3
  %y3 = load float, ptr %c3.p
  %r3 = fadd float %x3, %y3
  %a3.p = getelementptr float, ptr %a, i64 3
  store float %r3, ptr %a3.p
  ret void
}
