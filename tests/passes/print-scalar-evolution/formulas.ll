; RUN: opt -passes='print<scalar-evolution>'
; int squares(int n) { int s = 0; for (int i = 0; i < n; i++) s += i * i; return s; }
define i32 @squares(i32 noundef %n) {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %s.0 = phi i32 [ 0, %entry ], [ %add, %for.body ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %mul = mul nsw i32 %i.0, %i.0
  %add = add nsw i32 %s.0, %mul
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  ret i32 %s.0
}

; void triangle(int n, long *a) { for (int i = 0; i < n; i++) for (int j = i; j < n; j++) a[i * n + j] = 0; }
define void @triangle(i32 noundef %n, ptr noundef %a) {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc5, %for.end ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.cond1, label %for.end6
for.cond1:
  %j.0 = phi i32 [ %inc, %for.body3 ], [ %i.0, %for.cond ]
  %cmp2 = icmp slt i32 %j.0, %n
  br i1 %cmp2, label %for.body3, label %for.end
for.body3:
  %mul = mul nsw i32 %i.0, %n
  %add = add nsw i32 %mul, %j.0
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i64, ptr %a, i64 %idxprom
  store i64 0, ptr %arrayidx
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.end:
  %inc5 = add nsw i32 %i.0, 1
  br label %for.cond
for.end6:
  ret void
}

; void two_exits(unsigned n, unsigned m, int *a) { for (unsigned i = 0; i < n; i++) { a[i + 1] = 0; if (i == m) break; a[i] = 1; } }
define void @two_exits(i32 noundef %n, i32 noundef %m, ptr noundef %a) {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %if.end ]
  %cmp = icmp ult i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %add = add i32 %i.0, 1
  %idxprom = zext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 0, ptr %arrayidx
  %cmp1 = icmp eq i32 %i.0, %m
  br i1 %cmp1, label %for.end, label %if.end
if.end:
  %idxprom2 = zext i32 %i.0 to i64
  %arrayidx3 = getelementptr inbounds i32, ptr %a, i64 %idxprom2
  store i32 1, ptr %arrayidx3
  %inc = add i32 %i.0, 1
  br label %for.cond
for.end:
  ret void
}
