; RUN: opt -passes=loop-vectorize
; The lanes count down with the loop. It has a value from the iteration before, and a last choice.

@x = global [11 x i32] [i32 1, i32 7, i32 2, i32 9, i32 7, i32 4, i32 8, i32 7, i32 3, i32 5, i32 6]
@out = global [11 x i32] zeroinitializer

define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 10, %entry ], [ %next, %loop ]
  %before = phi i32 [ 100, %entry ], [ %v, %loop ]
  %found = phi i32 [ -1, %entry ], [ %chosen, %loop ]
  %from = getelementptr inbounds i32, ptr @x, i32 %i
  %v = load i32, ptr %from
  %difference = sub i32 %before, %v
  %to = getelementptr inbounds i32, ptr @out, i32 %i
  store i32 %difference, ptr %to
  %is.seven = icmp eq i32 %v, 7
  %chosen = select i1 %is.seven, i32 %i, i32 %found
  %next = add nsw i32 %i, -1
  %again = icmp sgt i32 %i, 3
  br i1 %again, label %loop, label %exit, !llvm.loop !0
exit:
  %first = load i32, ptr getelementptr (i32, ptr @out, i64 10)
  %fifth = load i32, ptr getelementptr (i32, ptr @out, i64 6)
  %a = sub i32 %first, 94
  %b = add i32 %fifth, 1
  %c = sub i32 %chosen, 4
  %d = sub i32 %before, 7
  %ab = or i32 %a, %b
  %cd = or i32 %c, %d
  %status = or i32 %ab, %cd
  ret i32 %status
}

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.vectorize.width", i32 4}
!2 = !{!"llvm.loop.interleave.count", i32 1}
