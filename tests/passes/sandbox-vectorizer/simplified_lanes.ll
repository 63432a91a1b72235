; RUN: opt -passes=sandbox-vectorizer
; One lane became a shift and one lost its multiplication. Lane 1 is used outside too.
define i32 @f(ptr noalias %a, ptr noalias %b) {
  %b0.p = getelementptr i32, ptr %b, i64 0
  %x0 = load i32, ptr %b0.p
  %r0 = mul nsw i32 %x0, 3
  %a0.p = getelementptr i32, ptr %a, i64 0
  store i32 %r0, ptr %a0.p
  %b1.p = getelementptr i32, ptr %b, i64 1
  %x1 = load i32, ptr %b1.p
  %r1 = shl i32 %x1, 1
  %a1.p = getelementptr i32, ptr %a, i64 1
  store i32 %r1, ptr %a1.p
  %b2.p = getelementptr i32, ptr %b, i64 2
  %x2 = load i32, ptr %b2.p
  %a2.p = getelementptr i32, ptr %a, i64 2
  store i32 %x2, ptr %a2.p
  %b3.p = getelementptr i32, ptr %b, i64 3
  %x3 = load i32, ptr %b3.p
  %r3 = mul i32 %x3, 5
  %a3.p = getelementptr i32, ptr %a, i64 3
  store i32 %r3, ptr %a3.p
  ret i32 %r1
}
