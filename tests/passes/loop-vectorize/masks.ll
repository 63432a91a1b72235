; RUN: opt -passes=loop-vectorize
; A switch, a division and a store that only some iterations get to. Those that divide by 0 do not.

@x = global [19 x i32] [i32 0, i32 1, i32 2, i32 3, i32 0, i32 5, i32 6, i32 1, i32 0, i32 9, i32 2, i32 0, i32 3, i32 4, i32 0, i32 1, i32 7, i32 0, i32 2]
@out = global [19 x i32] zeroinitializer

define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %join ]
  %from = getelementptr inbounds i32, ptr @x, i64 %i
  %v = load i32, ptr %from
  switch i32 %v, label %divide [ i32 0, label %join
                                 i32 1, label %join ]
divide:
  %q = sdiv i32 60, %v
  %to = getelementptr inbounds i32, ptr @out, i64 %i
  store i32 %q, ptr %to
  %more = add nsw i32 %sum, %q
  br label %join
join:
  %sum.next = phi i32 [ %sum, %loop ], [ %sum, %loop ], [ %more, %divide ]
  %next = add nuw nsw i64 %i, 1
  %again = icmp ult i64 %next, 19
  br i1 %again, label %loop, label %exit, !llvm.loop !0
exit:
  %skipped = load i32, ptr getelementptr (i32, ptr @out, i64 4)
  %stored = load i32, ptr getelementptr (i32, ptr @out, i64 5)
  %a = sub i32 %sum.next, 181
  %b = sub i32 %stored, 12
  %c = or i32 %a, %b
  %status = or i32 %c, %skipped
  ret i32 %status
}

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.vectorize.width", i32 4}
!2 = !{!"llvm.loop.interleave.count", i32 1}
