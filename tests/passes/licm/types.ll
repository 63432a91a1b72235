; RUN: opt -passes=licm

; The stores of floats change neither the length nor the count.
define void @clear(ptr %cells, ptr %length, ptr %count) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %cell = getelementptr inbounds float, ptr %cells, i64 %i
  store float 0.0, ptr %cell, !tbaa !5
  %old = load i32, ptr %count, !tbaa !6
  %new = add i32 %old, 1
  store i32 %new, ptr %count, !tbaa !6
  %next = add i64 %i, 1
  %n = load i64, ptr %length, !tbaa !7
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; One access to the count has no tag, so that one may read a float.
define void @mixed(ptr %cells, i64 %n, ptr %count) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %cell = getelementptr inbounds float, ptr %cells, i64 %i
  store float 0.0, ptr %cell, !tbaa !5
  %old = load i32, ptr %count, !tbaa !6
  %new = add i32 %old, 1
  store i32 %new, ptr %count
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

!0 = !{!"Simple C/C++ TBAA"}
!1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!"float", !1, i64 0}
!3 = !{!"int", !1, i64 0}
!4 = !{!"long", !1, i64 0}
!5 = !{!2, !2, i64 0}
!6 = !{!3, !3, i64 0}
!7 = !{!4, !4, i64 0}
