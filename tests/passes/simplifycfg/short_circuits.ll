; RUN: opt -passes=simplifycfg
declare void @use(i32)
declare i1 @test()

define void @both(i32 %x, i32 %y) {
entry:
  %a = icmp sgt i32 %x, 0
  br i1 %a, label %second, label %no, !prof !0
second:
  %b = icmp sgt i32 %y, 0
  br i1 %b, label %yes, label %no, !prof !1
yes:
  call void @use(i32 1)
  br label %no
no:
  ret void
}

; while (a && test()), as clang emits it.
define void @threaded(i1 %a) {
entry:
  br i1 %a, label %right, label %decide
right:
  %b = call i1 @test()
  br label %decide
decide:
  %ok = phi i1 [ false, %entry ], [ %b, %right ]
  br i1 %ok, label %yes, label %no
yes:
  call void @use(i32 1)
  br label %no
no:
  ret void
}

!0 = !{!"branch_weights", i32 80, i32 20}
!1 = !{!"branch_weights", i32 60, i32 20}
