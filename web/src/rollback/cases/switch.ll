; simplifycfg removes the case that goes where the default goes anyway.
; Undoing that by adding the case again puts it last.
declare void @work(i32)

define void @dispatch(i32 %n) {
entry:
  switch i32 %n, label %other [
    i32 0, label %other
    i32 3, label %three
    i32 8, label %eight
  ]

three:
  call void @work(i32 30)
  ret void

eight:
  call void @work(i32 80)
  ret void

other:
  call void @work(i32 %n)
  ret void
}
