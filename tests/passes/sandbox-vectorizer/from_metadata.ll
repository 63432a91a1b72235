; RUN: opt -passes=sandbox-vectorizer -sbvec-passes=regions-from-metadata<bottom-up-vec,print-region>
; The seed is read from metadata, and the new code joins its region.
define void @f(ptr noalias %a, ptr noalias %b) {
  %b0.p = getelementptr i32, ptr %b, i64 0
  %x0 = load i32, ptr %b0.p
  %a0.p = getelementptr i32, ptr %a, i64 0
  store i32 %x0, ptr %a0.p, !sandboxvec !0, !sandboxaux !1
  %b1.p = getelementptr i32, ptr %b, i64 1
  %x1 = load i32, ptr %b1.p
  %a1.p = getelementptr i32, ptr %a, i64 1
  store i32 %x1, ptr %a1.p, !sandboxvec !0, !sandboxaux !2
  ret void
}

!0 = distinct !{!"sandboxregion"}
!1 = !{i32 0}
!2 = !{i32 1}
