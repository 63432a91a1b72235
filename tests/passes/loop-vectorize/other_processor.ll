; RUN: opt -passes=loop-vectorize,sandbox-vectorizer
target triple = "aarch64-unknown-linux-gnu"

define void @fill(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i64, ptr %a, i64 %i
  store i64 %i, ptr %p
  %next = add nuw nsw i64 %i, 1
  %again = icmp ult i64 %next, 100
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
