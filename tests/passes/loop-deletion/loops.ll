; RUN: opt -passes=loop-deletion
define void @counted(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @may_not_end(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @promised(i32 %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %next = mul i32 %i, 3
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @once(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  store i32 %next, ptr %p
  %more = icmp ult i32 %next, 1
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @volatile(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  load volatile i32, ptr %p
  %more = icmp ult i32 %next, 9
  br i1 %more, label %loop, label %done
done:
  ret void
}


; Which exit is taken is a result too.
define i32 @chooses(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %found = icmp eq i32 %i, %n
  br i1 %found, label %done, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 9
  br i1 %more, label %loop, label %done
done:
  %result = phi i32 [ 1, %loop ], [ 0, %latch ]
  ret i32 %result
}

; void nest(int n) { for (int i = 0; i < n; i++) for (int j = 0; j < i; j++); }
define void @nest(i32 noundef %n) {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc5, %for.end ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.cond1, label %for.end6
for.cond1:
  %j.0 = phi i32 [ %inc, %for.body3 ], [ 0, %for.cond ]
  %cmp2 = icmp slt i32 %j.0, %i.0
  br i1 %cmp2, label %for.body3, label %for.end
for.body3:
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.end:
  %inc5 = add nsw i32 %i.0, 1
  br label %for.cond
for.end6:
  ret void
}

@a = global [1 x i32] [i32 3]
@expected = constant [1 x i32] [i32 1]
declare i32 @memcmp(ptr, ptr, i64)

define i32 @main() {
  call void @counted(i32 5)
  call void @once(ptr @a)
  %result2 = call i32 @chooses(i32 3)
  %wrong2 = xor i32 %result2, 1
  %result3 = call i32 @chooses(i32 30)
  %wrong3 = xor i32 %result3, 0
  %differs = call i32 @memcmp(ptr @a, ptr @expected, i64 4)
  %any0 = or i32 %wrong2, %wrong3
  %any1 = or i32 %any0, %differs
  %failed = icmp ne i32 %any1, 0
  %status = zext i1 %failed to i32
  ret i32 %status
}
