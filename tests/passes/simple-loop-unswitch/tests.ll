; RUN: opt -passes=simple-loop-unswitch
; int both(int *a, int n, int up) { int s = 0; for (int i = 0; i < n; i++) { if (up) a[i]++; else s += a[i]; } return s; }
define i32 @both(ptr noundef %a, i32 noundef %n, i32 noundef %up) {
entry:
  %cmp.first = icmp slt i32 0, %n
  br i1 %cmp.first, label %for.body.preheader, label %for.end
for.body.preheader:
  %tobool = icmp ne i32 %up, 0
  br label %for.body
for.body:
  %i.0 = phi i32 [ %inc3, %for.inc ], [ 0, %for.body.preheader ]
  %s.0 = phi i32 [ %s.1, %for.inc ], [ 0, %for.body.preheader ]
  br i1 %tobool, label %if.then, label %if.else
if.then:
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %inc = add nsw i32 %0, 1
  store i32 %inc, ptr %arrayidx
  br label %if.end
if.else:
  %idxprom1 = sext i32 %i.0 to i64
  %arrayidx2 = getelementptr inbounds i32, ptr %a, i64 %idxprom1
  %1 = load i32, ptr %arrayidx2
  %add = add nsw i32 %s.0, %1
  br label %if.end
if.end:
  %s.1 = phi i32 [ %s.0, %if.then ], [ %add, %if.else ]
  br label %for.inc
for.inc:
  %inc3 = add nsw i32 %i.0, 1
  %cmp = icmp slt i32 %inc3, %n
  br i1 %cmp, label %for.body, label %for.end.loopexit
for.end.loopexit:
  br label %for.end
for.end:
  %s.0.rotated1 = phi i32 [ 0, %entry ], [ %s.1, %for.end.loopexit ]
  ret i32 %s.0.rotated1
}

; A test that leaves the loop.
; int trivial(int *a, int n, int stop) { int i; for (i = 0; i < n; i++) { a[i] *= 2; if (stop) break; } return i; }
define i32 @trivial(ptr noundef %a, i32 noundef %n, i32 noundef %stop) {
entry:
  %cmp.first = icmp slt i32 0, %n
  br i1 %cmp.first, label %for.body.preheader, label %for.end.loopexit
for.body.preheader:
  %tobool = icmp ne i32 %stop, 0
  br label %for.body
for.body:
  %i.0 = phi i32 [ %inc, %for.inc ], [ 0, %for.body.preheader ]
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %mul = shl nsw i32 %0, 1
  store i32 %mul, ptr %arrayidx
  br i1 %tobool, label %if.then, label %if.end
if.then:
  br label %for.end
if.end:
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i.0, 1
  %cmp = icmp slt i32 %inc, %n
  br i1 %cmp, label %for.body, label %for.end.loopexit.loopexit
for.end.loopexit.loopexit:
  br label %for.end.loopexit
for.end.loopexit:
  %i.0.rotated2 = phi i32 [ 0, %entry ], [ %inc, %for.end.loopexit.loopexit ]
  br label %for.end
for.end:
  %i.0.rotated1 = phi i32 [ %i.0, %if.then ], [ %i.0.rotated2, %for.end.loopexit ]
  ret i32 %i.0.rotated1
}


; The program never tests a poison condition if the first element is 0. So the new test is of a frozen copy.
define void @poison(ptr %p, i1 %c) {
entry:
  br label %loop
loop:
  %x = load i32, ptr %p
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %done, label %body
body:
  store i32 0, ptr %p
  br i1 %c, label %done, label %loop
done:
  ret void
}

@a = global [5 x i32] [i32 3, i32 10, i32 17, i32 1, i32 8]
@expected = constant [5 x i32] [i32 8, i32 11, i32 36, i32 2, i32 0]
declare i32 @memcmp(ptr, ptr, i64)

define i32 @main() {
  %result0 = call i32 @both(ptr @a, i32 3, i32 1)
  %wrong0 = xor i32 %result0, 0
  %result1 = call i32 @both(ptr @a, i32 3, i32 0)
  %wrong1 = xor i32 %result1, 33
  %result2 = call i32 @trivial(ptr @a, i32 2, i32 1)
  %wrong2 = xor i32 %result2, 0
  %result3 = call i32 @trivial(ptr getelementptr (i32, ptr @a, i64 2), i32 2, i32 0)
  %wrong3 = xor i32 %result3, 2
  call void @poison(ptr getelementptr (i32, ptr @a, i64 4), i1 false)
  call void @poison(ptr getelementptr (i32, ptr @a, i64 4), i1 poison)
  %differs = call i32 @memcmp(ptr @a, ptr @expected, i64 20)
  %any0 = or i32 %wrong0, %wrong1
  %any1 = or i32 %any0, %wrong2
  %any2 = or i32 %any1, %wrong3
  %any3 = or i32 %any2, %differs
  %failed = icmp ne i32 %any3, 0
  %status = zext i1 %failed to i32
  ret i32 %status
}
