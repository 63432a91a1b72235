; RUN: opt -passes=adce
declare void @work()

define void @cycle(i32 %x, i1 %again) {
entry:
  br label %loop
loop:
  %sum = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %sum, %x
  call void @work()
  br i1 %again, label %loop, label %done
done:
  ret void
}

; The first branch guards a load that only the second tests, so they go together.
define i32 @guarded(ptr %p, i32 %x) {
entry:
  %absent = icmp eq ptr %p, null
  br i1 %absent, label %join, label %read
read:
  %value = load i32, ptr %p
  %odd = trunc i32 %value to i1
  br i1 %odd, label %divide, label %join
divide:
  %quotient = udiv i32 %x, %value
  br label %join
join:
  %unused = phi i32 [ 0, %entry ], [ 1, %read ], [ %quotient, %divide ]
  ret i32 %x
}

define i32 @chooses(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %r = phi i32 [ 0, %entry ], [ 1, %then ]
  ret i32 %r
}

define void @may_spin(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @endless(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %busy, label %latch
busy:
  call void @work()
  br label %latch
latch:
  br label %loop
}
