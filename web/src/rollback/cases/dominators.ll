; simplifycfg merges %check into %entry, which then dominates %yes and %no
; directly. The rollback brings %check back. The cached tree does not know.
declare void @work(i32)

define void @twice(i32 %n) {
entry:
  call void @work(i32 0)
  br label %check

yes:
  call void @work(i32 1)
  ret void

no:
  call void @work(i32 2)
  ret void

check:
  %c = icmp sgt i32 %n, 0
  br i1 %c, label %yes, label %no
}
