; RUN: opt -passes=sandbox-vectorizer
; Widening casts, and an intrinsic that has to be declared for vectors.
define void @f(ptr noalias %a, ptr noalias %b) {
  %b0.p = getelementptr i16, ptr %b, i64 0
  %x0 = load i16, ptr %b0.p
  %w0 = sext i16 %x0 to i32
  %r0 = call i32 @llvm.abs.i32(i32 %w0, i1 false)
  %a0.p = getelementptr i32, ptr %a, i64 0
  store i32 %r0, ptr %a0.p
  %b1.p = getelementptr i16, ptr %b, i64 1
  %x1 = load i16, ptr %b1.p
  %w1 = sext i16 %x1 to i32
  %r1 = call i32 @llvm.abs.i32(i32 %w1, i1 true)
  %a1.p = getelementptr i32, ptr %a, i64 1
  store i32 %r1, ptr %a1.p
  %b2.p = getelementptr i16, ptr %b, i64 2
  %x2 = load i16, ptr %b2.p
  %w2 = sext i16 %x2 to i32
  %r2 = call i32 @llvm.abs.i32(i32 %w2, i1 true)
  %a2.p = getelementptr i32, ptr %a, i64 2
  store i32 %r2, ptr %a2.p
  %b3.p = getelementptr i16, ptr %b, i64 3
  %x3 = load i16, ptr %b3.p
  %w3 = sext i16 %x3 to i32
  %r3 = call i32 @llvm.abs.i32(i32 %w3, i1 true)
  %a3.p = getelementptr i32, ptr %a, i64 3
  store i32 %r3, ptr %a3.p
  ret void
}

declare i32 @llvm.abs.i32(i32, i1)
