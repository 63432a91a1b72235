; RUN: opt -passes=gvn

; Forwarded: a float is no int.
define i32 @unrelated(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !20
  store float zeroinitializer, ptr %q, !tbaa !21
  %again = load i32, ptr %p, !tbaa !20
  ret i32 %again
}

; Stays: a char may be part of anything.
define i32 @chars(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !20
  store i8 zeroinitializer, ptr %q, !tbaa !22
  %again = load i32, ptr %p, !tbaa !20
  ret i32 %again
}

; Forwarded: x is not y.
define i32 @other_member(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !23
  store i32 zeroinitializer, ptr %q, !tbaa !24
  %again = load i32, ptr %p, !tbaa !23
  ret i32 %again
}

; Stays: an int * may point to y.
define i32 @member_and_scalar(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !24
  store i32 zeroinitializer, ptr %q, !tbaa !20
  %again = load i32, ptr %p, !tbaa !24
  ret i32 %again
}

; Stays: this is the y of a point in a box.
define i32 @nested_same(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !24
  store i32 zeroinitializer, ptr %q, !tbaa !25
  %again = load i32, ptr %p, !tbaa !24
  ret i32 %again
}

; Forwarded: that y is no x.
define i32 @nested_other(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !23
  store i32 zeroinitializer, ptr %q, !tbaa !25
  %again = load i32, ptr %p, !tbaa !23
  ret i32 %again
}

; Forwarded: a char that is a member is part of no int.
define i32 @char_member(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !20
  store i8 zeroinitializer, ptr %q, !tbaa !26
  %again = load i32, ptr %p, !tbaa !20
  ret i32 %again
}

; Stays: the roots differ.
define i32 @other_language(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !20
  store float zeroinitializer, ptr %q, !tbaa !27
  %again = load i32, ptr %p, !tbaa !20
  ret i32 %again
}

; Stays: clang 19 and clang 22 describe the same pointer.
define i64 @linked(ptr %p, ptr %q) {
  store i64 1, ptr %p, !tbaa !28
  store ptr zeroinitializer, ptr %q, !tbaa !29
  %again = load i64, ptr %p, !tbaa !28
  ret i64 %again
}

; Forwarded: clang 22 tells int * from float *.
define i64 @pointees(ptr %p, ptr %q) {
  store i64 1, ptr %p, !tbaa !29
  store ptr zeroinitializer, ptr %q, !tbaa !30
  %again = load i64, ptr %p, !tbaa !29
  ret i64 %again
}

; The addresses decide, so the bits of the float are forwarded.
define i32 @pun(ptr %p) {
  store i32 1, ptr %p, !tbaa !20
  store float 2.0, ptr %p, !tbaa !21
  %bits = load i32, ptr %p, !tbaa !20
  ret i32 %bits
}

!0 = !{!"Simple C/C++ TBAA"}
!1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"point", !2, i64 0, !2, i64 4}
!5 = !{!"box", !1, i64 0, !4, i64 4, !8, i64 16}
!6 = !{!"Another language"}
!7 = !{!"real", !6, i64 0}
!8 = !{!"any pointer", !1, i64 0}
!9 = !{!"p1 int", !8, i64 0}
!10 = !{!"p1 float", !8, i64 0}
!20 = !{!2, !2, i64 0}
!21 = !{!3, !3, i64 0}
!22 = !{!1, !1, i64 0}
!23 = !{!4, !2, i64 0}
!24 = !{!4, !2, i64 4}
!25 = !{!5, !2, i64 8}
!26 = !{!5, !1, i64 0}
!27 = !{!7, !7, i64 0}
!28 = !{!5, !8, i64 16}
!29 = !{!9, !9, i64 0}
!30 = !{!10, !10, i64 0}
