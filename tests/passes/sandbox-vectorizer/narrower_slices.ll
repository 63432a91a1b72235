; RUN: opt -passes=sandbox-vectorizer -sbvec-vec-reg-bits=128
; Six stores in registers of 128 bits are a slice of four and a slice of two.
define void @f(ptr noalias %a, ptr noalias %b) {
  %b0.p = getelementptr i32, ptr %b, i64 0
  %x0 = load i32, ptr %b0.p
  %a0.p = getelementptr i32, ptr %a, i64 0
  store i32 %x0, ptr %a0.p
  %b1.p = getelementptr i32, ptr %b, i64 1
  %x1 = load i32, ptr %b1.p
  %a1.p = getelementptr i32, ptr %a, i64 1
  store i32 %x1, ptr %a1.p
  %b2.p = getelementptr i32, ptr %b, i64 2
  %x2 = load i32, ptr %b2.p
  %a2.p = getelementptr i32, ptr %a, i64 2
  store i32 %x2, ptr %a2.p
  %b3.p = getelementptr i32, ptr %b, i64 3
  %x3 = load i32, ptr %b3.p
  %a3.p = getelementptr i32, ptr %a, i64 3
  store i32 %x3, ptr %a3.p
  %b4.p = getelementptr i32, ptr %b, i64 4
  %x4 = load i32, ptr %b4.p
  %a4.p = getelementptr i32, ptr %a, i64 4
  store i32 %x4, ptr %a4.p
  %b5.p = getelementptr i32, ptr %b, i64 5
  %x5 = load i32, ptr %b5.p
  %a5.p = getelementptr i32, ptr %a, i64 5
  store i32 %x5, ptr %a5.p
  ret void
}
