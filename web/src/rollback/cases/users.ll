; simplifycfg folds the branch in %left, and erases %more, which nothing reaches.
; If the rollback puts each use back at the end of its list, %join's
; predecessors come out in another order, and so may what a later pass does.
declare void @work(i32)

define void @choose(i1 %c) {
entry:
  br i1 %c, label %left, label %right

left:
  call void @work(i32 1)
  br i1 true, label %join, label %more

more:
  call void @work(i32 2)
  br label %join

right:
  call void @work(i32 3)
  br label %join

join:
  call void @work(i32 4)
  ret void
}
