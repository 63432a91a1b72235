; RUN: opt -passes=loop-simplify
declare i1 @test()

define i32 @two_of_each(i1 %a, i1 %b) {
entry:
  br i1 %a, label %loop, label %other
other:
  br i1 %b, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %other ], [ %next, %loop ], [ %i, %skip ]
  %next = add i32 %i, 1
  %again = call i1 @test()
  br i1 %again, label %loop, label %skip, !llvm.loop !0
skip:
  %more = call i1 @test()
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  %r = phi i32 [ -1, %other ], [ %next, %skip ]
  ret i32 %r
}

; A cycle with two ways in is no loop.
define void @irreducible(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  br label %right
right:
  br label %left
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
