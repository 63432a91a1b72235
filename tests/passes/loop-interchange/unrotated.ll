; RUN: opt -passes=loop-interchange
; A conditional reduction whose partial sums change, so it loses nsw.
; int total(int n, int m, int *a) {
;   int s = 5;
;   for (int j = 0; j < n; j++) for (int i = 0; i < m; i++) if (a[i * n + j] > 4) s += a[i * n + j];
;   return s;
; }
define i32 @total(i32 noundef %n, i32 noundef %m, ptr noundef %a) {
entry:
  br label %for.cond
for.cond:
  %j.0 = phi i32 [ 0, %entry ], [ %inc11, %for.inc10 ]
  %s.0 = phi i32 [ 5, %entry ], [ %s.1, %for.inc10 ]
  %cmp = icmp slt i32 %j.0, %n
  br i1 %cmp, label %for.body, label %for.end12
for.body:
  br label %for.cond1
for.cond1:
  %i.0 = phi i32 [ 0, %for.body ], [ %inc, %for.inc ]
  %s.1 = phi i32 [ %s.0, %for.body ], [ %s.2, %for.inc ]
  %cmp2 = icmp slt i32 %i.0, %m
  br i1 %cmp2, label %for.body3, label %for.end
for.body3:
  %mul = mul nsw i32 %i.0, %n
  %add = add nsw i32 %mul, %j.0
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %cmp4 = icmp sgt i32 %0, 4
  br i1 %cmp4, label %if.then, label %if.end
if.then:
  %mul5 = mul nsw i32 %i.0, %n
  %add6 = add nsw i32 %mul5, %j.0
  %idxprom7 = sext i32 %add6 to i64
  %arrayidx8 = getelementptr inbounds i32, ptr %a, i64 %idxprom7
  %1 = load i32, ptr %arrayidx8
  %add9 = add nsw i32 %s.1, %1
  br label %if.end
if.end:
  %s.2 = phi i32 [ %s.1, %for.body3 ], [ %add9, %if.then ]
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i.0, 1
  br label %for.cond1
for.end:
  br label %for.inc10
for.inc10:
  %inc11 = add nsw i32 %j.0, 1
  br label %for.cond
for.end12:
  ret i32 %s.0
}

; This is the better order already.
; void rows(int *a) {
;   for (int i = 0; i < 64; i++) for (int j = 0; j < 64; j++) a[i * 64 + j] = j;
; }
define void @rows(ptr noundef %a) {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc5, %for.inc4 ]
  %cmp = icmp slt i32 %i.0, 64
  br i1 %cmp, label %for.body, label %for.end6
for.body:
  br label %for.cond1
for.cond1:
  %j.0 = phi i32 [ 0, %for.body ], [ %inc, %for.inc ]
  %cmp2 = icmp slt i32 %j.0, 64
  br i1 %cmp2, label %for.body3, label %for.end
for.body3:
  %mul = mul nsw i32 %i.0, 64
  %add = add nsw i32 %mul, %j.0
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 %j.0, ptr %arrayidx
  br label %for.inc
for.inc:
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.end:
  br label %for.inc4
for.inc4:
  %inc5 = add nsw i32 %i.0, 1
  br label %for.cond
for.end6:
  ret void
}

@a = global [12 x i32] [i32 3, i32 10, i32 17, i32 1, i32 8, i32 15, i32 22, i32 6, i32 13, i32 20, i32 4, i32 11]
@expected = constant [12 x i32] [i32 3, i32 10, i32 17, i32 1, i32 8, i32 15, i32 22, i32 6, i32 13, i32 20, i32 4, i32 11]
declare i32 @memcmp(ptr, ptr, i64)

define i32 @main() {
  %result0 = call i32 @total(i32 3, i32 4, ptr @a)
  %wrong0 = xor i32 %result0, 127
  %result1 = call i32 @total(i32 3, i32 0, ptr @a)
  %wrong1 = xor i32 %result1, 5
  %result2 = call i32 @total(i32 -1, i32 2, ptr @a)
  %wrong2 = xor i32 %result2, 5
  %differs = call i32 @memcmp(ptr @a, ptr @expected, i64 48)
  %any0 = or i32 %wrong0, %wrong1
  %any1 = or i32 %any0, %wrong2
  %any2 = or i32 %any1, %differs
  %failed = icmp ne i32 %any2, 0
  %status = zext i1 %failed to i32
  ret i32 %status
}
