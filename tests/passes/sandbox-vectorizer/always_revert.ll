; RUN: opt -passes=sandbox-vectorizer -sbvec-passes=seed-collection<tr-save,bottom-up-vec,tr-revert>
; tr-revert rolls back even what pays.
define void @f(ptr noalias %a, ptr noalias %b) {
  %b0.p = getelementptr i32, ptr %b, i64 0
  %x0 = load i32, ptr %b0.p
  %a0.p = getelementptr i32, ptr %a, i64 0
  store i32 %x0, ptr %a0.p
  %b1.p = getelementptr i32, ptr %b, i64 1
  %x1 = load i32, ptr %b1.p
  %a1.p = getelementptr i32, ptr %a, i64 1
  store i32 %x1, ptr %a1.p
  ret void
}
