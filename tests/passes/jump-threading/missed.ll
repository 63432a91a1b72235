; RUN: opt -passes=jump-threading

declare void @work()
declare void @barrier() convergent

define i32 @header() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, 10
  br i1 %more, label %body, label %exit
body:
  %next = add i32 %i, 1
  br label %loop
exit:
  ret i32 %i
}

define void @large(i1 %c, i1 %d) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %test = phi i1 [ true, %then ], [ %d, %entry ]
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  br i1 %test, label %yes, label %no
yes:
  ret void
no:
  ret void
}

define void @unique(i1 %c, i1 %d) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %test = phi i1 [ true, %then ], [ %d, %entry ]
  call void @barrier()
  br i1 %test, label %yes, label %no
yes:
  ret void
no:
  ret void
}
