; RUN: opt -passes=loop-vectorize
; A distance of 1 forbids vectors, and one of 3 allows two lanes. An index that may wrap is checked.

define void @next_iteration(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %from
  %next = add nuw nsw i64 %i, 1
  %to = getelementptr inbounds i32, ptr %a, i64 %next
  store i32 %v, ptr %to
  %again = icmp ult i64 %next, 100
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @three_later(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %from
  %to = getelementptr inbounds i32, ptr %from, i64 3
  store i32 %v, ptr %to
  %next = add nuw nsw i64 %i, 1
  %again = icmp ult i64 %next, 100
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @wrapping_index(ptr %out, ptr %x, i32 %first) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = add i32 %first, %i
  %wide = zext i32 %index to i64
  %from = getelementptr inbounds i16, ptr %x, i64 %wide
  %v = load i16, ptr %from
  %twice = sext i16 %v to i32
  %to = getelementptr inbounds i32, ptr %out, i32 %i
  store i32 %twice, ptr %to
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, 100
  br i1 %again, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.vectorize.width", i32 8}
!2 = !{!"llvm.loop.interleave.count", i32 1}
