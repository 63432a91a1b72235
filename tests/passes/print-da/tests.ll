; RUN: opt -passes='print<da>'
; void distance(int *a) { for (int i = 0; i < 100; i++) a[i + 3] = a[i]; }
define void @distance(ptr noundef %a) {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i32 %i.0, 100
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %add = add nsw i32 %i.0, 3
  %idxprom1 = sext i32 %add to i64
  %arrayidx2 = getelementptr inbounds i32, ptr %a, i64 %idxprom1
  store i32 %0, ptr %arrayidx2
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  ret void
}

; void too_far(int *a) { for (int i = 0; i < 100; i++) a[i + 100] = a[i]; }
define void @too_far(ptr noundef %a) {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i32 %i.0, 100
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %add = add nsw i32 %i.0, 100
  %idxprom1 = sext i32 %add to i64
  %arrayidx2 = getelementptr inbounds i32, ptr %a, i64 %idxprom1
  store i32 %0, ptr %arrayidx2
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  ret void
}

; void gcd(int *a, int n) { for (int i = 0; i < n; i++) a[2 * i] = a[4 * i + 1]; }
define void @gcd(ptr noundef %a, i32 noundef %n) {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %mul = shl nsw i32 %i.0, 2
  %add = add nsw i32 %mul, 1
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %mul1 = shl nsw i32 %i.0, 1
  %idxprom2 = sext i32 %mul1 to i64
  %arrayidx3 = getelementptr inbounds i32, ptr %a, i64 %idxprom2
  store i32 %0, ptr %arrayidx3
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  ret void
}

; void banerjee(int *a) { for (int i = 0; i < 10; i++) a[2 * i] = a[40 - i]; }
define void @banerjee(ptr noundef %a) {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i32 %i.0, 10
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %sub = sub nsw i32 40, %i.0
  %idxprom = sext i32 %sub to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %mul = shl nsw i32 %i.0, 1
  %idxprom1 = sext i32 %mul to i64
  %arrayidx2 = getelementptr inbounds i32, ptr %a, i64 %idxprom1
  store i32 %0, ptr %arrayidx2
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  ret void
}

; void halves(int *a, int n) { for (int i = 0; i < n; i++) a[i] = ((short *)a)[2 * i + 3]; }
define void @halves(ptr noundef %a, i32 noundef %n) {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %mul = shl nsw i32 %i.0, 1
  %add = add nsw i32 %mul, 3
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i16, ptr %a, i64 %idxprom
  %0 = load i16, ptr %arrayidx
  %conv = sext i16 %0 to i32
  %idxprom1 = sext i32 %i.0 to i64
  %arrayidx2 = getelementptr inbounds i32, ptr %a, i64 %idxprom1
  store i32 %conv, ptr %arrayidx2
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  ret void
}

; void rows(int *a, int n) { for (int i = 1; i < n; i++) for (int j = 0; j < n; j++) a[i * n + j] = a[(i - 1) * n + j]; }
define void @rows(ptr noundef %a, i32 noundef %n) {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 1, %entry ], [ %inc9, %for.end ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.cond1, label %for.end10
for.cond1:
  %j.0 = phi i32 [ %inc, %for.body3 ], [ 0, %for.cond ]
  %cmp2 = icmp slt i32 %j.0, %n
  br i1 %cmp2, label %for.body3, label %for.end
for.body3:
  %sub = add nsw i32 %i.0, -1
  %mul = mul nsw i32 %sub, %n
  %add = add nsw i32 %mul, %j.0
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %mul4 = mul nsw i32 %i.0, %n
  %add5 = add nsw i32 %mul4, %j.0
  %idxprom6 = sext i32 %add5 to i64
  %arrayidx7 = getelementptr inbounds i32, ptr %a, i64 %idxprom6
  store i32 %0, ptr %arrayidx7
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.end:
  %inc9 = add nsw i32 %i.0, 1
  br label %for.cond
for.end10:
  ret void
}

; void wraps(int *a, int n) { unsigned char c = 0; for (int i = 0; i < n; i++) a[c++] = i; }
define void @wraps(ptr noundef %a, i32 noundef %n) {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc1, %for.body ]
  %c.0 = phi i8 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %inc = add i8 %c.0, 1
  %idxprom = zext i8 %c.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 %i.0, ptr %arrayidx
  %inc1 = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  ret void
}

; void pointers(int *a, int *b, int n) { for (int i = 0; i < n; i++) a[i] = b[i]; }
define void @pointers(ptr noundef %a, ptr noundef %b, i32 noundef %n) {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %b, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %idxprom1 = sext i32 %i.0 to i64
  %arrayidx2 = getelementptr inbounds i32, ptr %a, i64 %idxprom1
  store i32 %0, ptr %arrayidx2
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  ret void
}
