; RUN: opt -passes=sandbox-vectorizer
; The call may never return, so the first store cannot wait for the second.
declare void @g()

define void @f(ptr noalias %a) {
  %a0.p = getelementptr i32, ptr %a, i64 0
  store i32 1, ptr %a0.p
  call void @g()
  %a1.p = getelementptr i32, ptr %a, i64 1
  store i32 2, ptr %a1.p
  ret void
}
