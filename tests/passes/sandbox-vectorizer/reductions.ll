; RUN: opt -passes=sandbox-vectorizer
; Integers can be regrouped, and floats only under reassoc.
define i32 @integers(ptr %b, i32 %n) {
  %b0.p = getelementptr i32, ptr %b, i64 2
  %x0 = load i32, ptr %b0.p
  %b1.p = getelementptr i32, ptr %b, i64 0
  %x1 = load i32, ptr %b1.p
  %b2.p = getelementptr i32, ptr %b, i64 3
  %x2 = load i32, ptr %b2.p
  %b3.p = getelementptr i32, ptr %b, i64 1
  %x3 = load i32, ptr %b3.p
  %s0 = add nsw i32 %n, %x0
  %s1 = add nsw i32 %s0, %x1
  %s2 = add nsw i32 %s1, %x2
  %s3 = add nsw i32 %s2, %x3
  ret i32 %s3
}

define float @allowed(ptr %b, float %n) {
  %b0.p = getelementptr float, ptr %b, i64 2
  %x0 = load float, ptr %b0.p
  %b1.p = getelementptr float, ptr %b, i64 0
  %x1 = load float, ptr %b1.p
  %b2.p = getelementptr float, ptr %b, i64 3
  %x2 = load float, ptr %b2.p
  %b3.p = getelementptr float, ptr %b, i64 1
  %x3 = load float, ptr %b3.p
  %s0 = fadd reassoc float %n, %x0
  %s1 = fadd reassoc float %s0, %x1
  %s2 = fadd reassoc float %s1, %x2
  %s3 = fadd reassoc float %s2, %x3
  ret float %s3
}

define float @strict(ptr %b, float %n) {
  %b0.p = getelementptr float, ptr %b, i64 2
  %x0 = load float, ptr %b0.p
  %b1.p = getelementptr float, ptr %b, i64 0
  %x1 = load float, ptr %b1.p
  %b2.p = getelementptr float, ptr %b, i64 3
  %x2 = load float, ptr %b2.p
  %b3.p = getelementptr float, ptr %b, i64 1
  %x3 = load float, ptr %b3.p
  %s0 = fadd float %n, %x0
  %s1 = fadd float %s0, %x1
  %s2 = fadd float %s1, %x2
  %s3 = fadd float %s2, %x3
  ret float %s3
}
