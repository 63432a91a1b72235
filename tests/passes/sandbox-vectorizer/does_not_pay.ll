; RUN: opt -passes=sandbox-vectorizer -sbvec-passes=seed-collection<tr-save,bottom-up-vec,tr-accept-or-revert>
; Gathering costs more than it saves. The revert leaves no tag and no reordering.
define void @f(ptr noalias %a, ptr noalias %b, ptr noalias %c) {
  %b0.p = getelementptr i64, ptr %b, i64 0
  %x0 = load i64, ptr %b0.p
  %c0.p = getelementptr i64, ptr %c, i64 0
  %y0 = load i64, ptr %c0.p
  %r0 = mul i64 %x0, %y0
  %a0.p = getelementptr i64, ptr %a, i64 0
  store i64 %r0, ptr %a0.p
  %b1.p = getelementptr i64, ptr %b, i64 9
  %x1 = load i64, ptr %b1.p
  %c1.p = getelementptr i64, ptr %c, i64 5
  %y1 = load i64, ptr %c1.p
  %r1 = mul i64 %x1, %y1
  %a1.p = getelementptr i64, ptr %a, i64 1
  store i64 %r1, ptr %a1.p
  ret void
}
