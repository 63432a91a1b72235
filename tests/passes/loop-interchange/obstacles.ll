; RUN: opt -passes=loop-interchange
; void skewed(int (*a)[64]) { for (int j = 0; j < 63; j++) for (int i = 1; i < 64; i++) a[i][j] = a[i - 1][j + 1]; }
define void @skewed(ptr noundef %a) {
entry:
  br label %for.cond1.preheader
for.cond1.preheader:
  %j.0.wide = phi i64 [ 0, %entry ], [ %add.wide, %for.end ]
  %add.wide = add nsw i64 %j.0.wide, 1
  br label %for.body3
for.body3:
  %i.0.wide = phi i64 [ 1, %for.cond1.preheader ], [ %inc.wide, %for.body3 ]
  %sub.wide = add nsw i64 %i.0.wide, -1
  %arrayidx5 = getelementptr inbounds [64 x i32], ptr %a, i64 %sub.wide, i64 %add.wide
  %0 = load i32, ptr %arrayidx5
  %arrayidx9 = getelementptr inbounds [64 x i32], ptr %a, i64 %i.0.wide, i64 %j.0.wide
  store i32 %0, ptr %arrayidx9
  %inc.wide = add nsw i64 %i.0.wide, 1
  %cmp2 = icmp slt i64 %i.0.wide, 63
  br i1 %cmp2, label %for.body3, label %for.end
for.end:
  %cmp = icmp slt i64 %j.0.wide, 62
  br i1 %cmp, label %for.cond1.preheader, label %for.end12
for.end12:
  ret void
}

; void aliased(int (*a)[64], int (*b)[64]) { for (int j = 0; j < 64; j++) for (int i = 0; i < 64; i++) a[i][j] = b[i][j]; }
define void @aliased(ptr noundef %a, ptr noundef %b) {
entry:
  br label %for.cond1.preheader
for.cond1.preheader:
  %j.0.wide = phi i64 [ 0, %entry ], [ %inc11.wide, %for.end ]
  br label %for.body3
for.body3:
  %i.0.wide = phi i64 [ 0, %for.cond1.preheader ], [ %inc.wide, %for.body3 ]
  %arrayidx5 = getelementptr inbounds [64 x i32], ptr %b, i64 %i.0.wide, i64 %j.0.wide
  %0 = load i32, ptr %arrayidx5
  %arrayidx9 = getelementptr inbounds [64 x i32], ptr %a, i64 %i.0.wide, i64 %j.0.wide
  store i32 %0, ptr %arrayidx9
  %inc.wide = add nsw i64 %i.0.wide, 1
  %cmp2 = icmp slt i64 %i.0.wide, 63
  br i1 %cmp2, label %for.body3, label %for.end
for.end:
  %inc11.wide = add nsw i64 %j.0.wide, 1
  %cmp = icmp slt i64 %j.0.wide, 63
  br i1 %cmp, label %for.cond1.preheader, label %for.end12
for.end12:
  ret void
}

; void triangle(int (*a)[64]) { for (int j = 0; j < 64; j++) for (int i = 0; i <= j; i++) a[i][j] = 0; }
define void @triangle(ptr noundef %a) {
entry:
  br label %for.cond1.preheader
for.cond1.preheader:
  %j.0.wide1 = phi i64 [ 0, %entry ], [ %inc7.wide, %for.end ]
  br i1 true, label %for.body3.preheader, label %for.end
for.body3.preheader:
  br label %for.body3
for.body3:
  %i.0.wide = phi i64 [ 0, %for.body3.preheader ], [ %inc.wide, %for.body3 ]
  %arrayidx5 = getelementptr inbounds [64 x i32], ptr %a, i64 %i.0.wide, i64 %j.0.wide1
  store i32 0, ptr %arrayidx5
  %inc.wide = add nsw i64 %i.0.wide, 1
  %cmp2 = icmp sle i64 %inc.wide, %j.0.wide1
  br i1 %cmp2, label %for.body3, label %for.end.loopexit
for.end.loopexit:
  br label %for.end
for.end:
  %inc7.wide = add nsw i64 %j.0.wide1, 1
  %cmp = icmp slt i64 %j.0.wide1, 63
  br i1 %cmp, label %for.cond1.preheader, label %for.end8
for.end8:
  ret void
}

; float rounds(float (*a)[64]) { float s = 0; for (int j = 0; j < 64; j++) for (int i = 0; i < 64; i++) s += a[i][j]; return s; }
define float @rounds(ptr noundef %a) {
entry:
  br label %for.cond1.preheader
for.cond1.preheader:
  %j.0.wide = phi i64 [ 0, %entry ], [ %inc7.wide, %for.end ]
  %s.0 = phi float [ %add, %for.end ], [ 0.000000e+00, %entry ]
  br label %for.body3
for.body3:
  %i.0.wide = phi i64 [ 0, %for.cond1.preheader ], [ %inc.wide, %for.body3 ]
  %s.1 = phi float [ %add, %for.body3 ], [ %s.0, %for.cond1.preheader ]
  %arrayidx5 = getelementptr inbounds [64 x float], ptr %a, i64 %i.0.wide, i64 %j.0.wide
  %0 = load float, ptr %arrayidx5
  %add = fadd float %s.1, %0
  %inc.wide = add nsw i64 %i.0.wide, 1
  %cmp2 = icmp slt i64 %i.0.wide, 63
  br i1 %cmp2, label %for.body3, label %for.end
for.end:
  %inc7.wide = add nsw i64 %j.0.wide, 1
  %cmp = icmp slt i64 %j.0.wide, 63
  br i1 %cmp, label %for.cond1.preheader, label %for.end8
for.end8:
  ret float %add
}

; unsigned hash(int (*a)[64]) { unsigned s = 0; for (int j = 0; j < 64; j++) for (int i = 0; i < 64; i++) s = s * 3 + a[i][j]; return s; }
define i32 @hash(ptr noundef %a) {
entry:
  br label %for.cond1.preheader
for.cond1.preheader:
  %j.0.wide = phi i64 [ 0, %entry ], [ %inc7.wide, %for.end ]
  %s.0 = phi i32 [ %add, %for.end ], [ 0, %entry ]
  br label %for.body3
for.body3:
  %i.0.wide = phi i64 [ 0, %for.cond1.preheader ], [ %inc.wide, %for.body3 ]
  %s.1 = phi i32 [ %add, %for.body3 ], [ %s.0, %for.cond1.preheader ]
  %mul = mul i32 %s.1, 3
  %arrayidx5 = getelementptr inbounds [64 x i32], ptr %a, i64 %i.0.wide, i64 %j.0.wide
  %0 = load i32, ptr %arrayidx5
  %add = add i32 %mul, %0
  %inc.wide = add nsw i64 %i.0.wide, 1
  %cmp2 = icmp slt i64 %i.0.wide, 63
  br i1 %cmp2, label %for.body3, label %for.end
for.end:
  %inc7.wide = add nsw i64 %j.0.wide, 1
  %cmp = icmp slt i64 %j.0.wide, 63
  br i1 %cmp, label %for.cond1.preheader, label %for.end8
for.end8:
  ret i32 %add
}

; int last(int (*a)[64]) { int x = 0; for (int j = 0; j < 64; j++) for (int i = 0; i < 64; i++) x = a[i][j]; return x; }
define i32 @last(ptr noundef %a) {
entry:
  br label %for.cond1.preheader
for.cond1.preheader:
  %j.0.wide = phi i64 [ 0, %entry ], [ %inc7.wide, %for.end ]
  br label %for.body3
for.body3:
  %i.0.wide = phi i64 [ 0, %for.cond1.preheader ], [ %inc.wide, %for.body3 ]
  %arrayidx5 = getelementptr inbounds [64 x i32], ptr %a, i64 %i.0.wide, i64 %j.0.wide
  %0 = load i32, ptr %arrayidx5
  %inc.wide = add nsw i64 %i.0.wide, 1
  %cmp2 = icmp slt i64 %i.0.wide, 63
  br i1 %cmp2, label %for.body3, label %for.end
for.end:
  %inc7.wide = add nsw i64 %j.0.wide, 1
  %cmp = icmp slt i64 %j.0.wide, 63
  br i1 %cmp, label %for.cond1.preheader, label %for.end8
for.end8:
  ret i32 %0
}

; void imperfect(int (*a)[64]) { for (int j = 0; j < 64; j++) { a[0][j] = 1; for (int i = 1; i < 64; i++) a[i][j] = 0; } }
define void @imperfect(ptr noundef %a) {
entry:
  br label %for.body
for.body:
  %j.0.wide = phi i64 [ 0, %entry ], [ %inc10.wide, %for.end ]
  %arrayidx1 = getelementptr inbounds [64 x i32], ptr %a, i64 0, i64 %j.0.wide
  store i32 1, ptr %arrayidx1
  br label %for.body4
for.body4:
  %i.0.wide = phi i64 [ 1, %for.body ], [ %inc.wide, %for.body4 ]
  %arrayidx8 = getelementptr inbounds [64 x i32], ptr %a, i64 %i.0.wide, i64 %j.0.wide
  store i32 0, ptr %arrayidx8
  %inc.wide = add nsw i64 %i.0.wide, 1
  %cmp3 = icmp slt i64 %i.0.wide, 63
  br i1 %cmp3, label %for.body4, label %for.end
for.end:
  %inc10.wide = add nsw i64 %j.0.wide, 1
  %cmp = icmp slt i64 %j.0.wide, 63
  br i1 %cmp, label %for.body, label %for.end11
for.end11:
  ret void
}

; void device(volatile int (*a)[64]) { for (int j = 0; j < 64; j++) for (int i = 0; i < 64; i++) a[i][j] = 0; }
define void @device(ptr noundef %a) {
entry:
  br label %for.cond1.preheader
for.cond1.preheader:
  %j.0.wide = phi i64 [ 0, %entry ], [ %inc7.wide, %for.end ]
  br label %for.body3
for.body3:
  %i.0.wide = phi i64 [ 0, %for.cond1.preheader ], [ %inc.wide, %for.body3 ]
  %arrayidx5 = getelementptr inbounds [64 x i32], ptr %a, i64 %i.0.wide, i64 %j.0.wide
  store volatile i32 0, ptr %arrayidx5
  %inc.wide = add nsw i64 %i.0.wide, 1
  %cmp2 = icmp slt i64 %i.0.wide, 63
  br i1 %cmp2, label %for.body3, label %for.end
for.end:
  %inc7.wide = add nsw i64 %j.0.wide, 1
  %cmp = icmp slt i64 %j.0.wide, 63
  br i1 %cmp, label %for.cond1.preheader, label %for.end8
for.end8:
  ret void
}

; void leaves(int (*a)[64]) { for (int j = 0; j < 64; j++) for (int i = 0; i < 64 && a[i][j]; i++) a[i][j] = 0; }
define void @leaves(ptr noundef %a) {
entry:
  br label %for.cond1.preheader
for.cond1.preheader:
  %j.0.wide = phi i64 [ 0, %entry ], [ %inc11.wide, %for.end ]
  br label %land.lhs.true
land.lhs.true:
  %i.0.wide = phi i64 [ 0, %for.cond1.preheader ], [ %inc.wide, %for.body5 ]
  %arrayidx4 = getelementptr inbounds [64 x i32], ptr %a, i64 %i.0.wide, i64 %j.0.wide
  %0 = load i32, ptr %arrayidx4
  %tobool = icmp ne i32 %0, 0
  br i1 %tobool, label %for.body5, label %for.end
for.body5:
  store i32 0, ptr %arrayidx4
  %inc.wide = add nsw i64 %i.0.wide, 1
  %cmp2 = icmp slt i64 %i.0.wide, 63
  br i1 %cmp2, label %land.lhs.true, label %for.end
for.end:
  %inc11.wide = add nsw i64 %j.0.wide, 1
  %cmp = icmp slt i64 %j.0.wide, 63
  br i1 %cmp, label %for.cond1.preheader, label %for.end12
for.end12:
  ret void
}

; void scattered(int *a) { for (int j = 0; j < 64; j++) for (int i = 0; i < 64; i++) a[i ^ j] = i; }
define void @scattered(ptr noundef %a) {
entry:
  br label %for.cond1.preheader
for.cond1.preheader:
  %j.0 = phi i32 [ %inc5, %for.end ], [ 0, %entry ]
  br label %for.body3
for.body3:
  %i.0 = phi i32 [ %inc, %for.body3 ], [ 0, %for.cond1.preheader ]
  %xor = xor i32 %i.0, %j.0
  %idxprom = sext i32 %xor to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 %i.0, ptr %arrayidx
  %inc = add nsw i32 %i.0, 1
  %cmp2 = icmp slt i32 %i.0, 63
  br i1 %cmp2, label %for.body3, label %for.end
for.end:
  %inc5 = add nsw i32 %j.0, 1
  %cmp = icmp slt i32 %j.0, 63
  br i1 %cmp, label %for.cond1.preheader, label %for.end6
for.end6:
  ret void
}
