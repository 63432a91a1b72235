; RUN: opt -passes=loop-tile
; Rows of 4 KiB all fall into one set of the cache, so only a small tile helps.
; void aligned(int (*restrict a)[1024], int (*b)[1024]) { for (int i = 0; i < 1024; i++) for (int j = 0; j < 1024; j++) a[j][i] = b[i][j]; }
define void @aligned(ptr noalias noundef %a, ptr noundef %b) {
entry:
  br label %for.cond1.preheader
for.cond1.preheader:
  %i.0.wide = phi i64 [ 0, %entry ], [ %inc11.wide, %for.end ]
  br label %for.body3
for.body3:
  %j.0.wide = phi i64 [ 0, %for.cond1.preheader ], [ %inc.wide, %for.body3 ]
  %arrayidx5 = getelementptr inbounds [1024 x i32], ptr %b, i64 %i.0.wide, i64 %j.0.wide
  %0 = load i32, ptr %arrayidx5
  %arrayidx9 = getelementptr inbounds [1024 x i32], ptr %a, i64 %j.0.wide, i64 %i.0.wide
  store i32 %0, ptr %arrayidx9
  %inc.wide = add nsw i64 %j.0.wide, 1
  %cmp2 = icmp slt i64 %j.0.wide, 1023
  br i1 %cmp2, label %for.body3, label %for.end
for.end:
  %inc11.wide = add nsw i64 %i.0.wide, 1
  %cmp = icmp slt i64 %i.0.wide, 1023
  br i1 %cmp, label %for.cond1.preheader, label %for.end12
for.end12:
  ret void
}

; void streams(int (*a)[1000]) { for (int i = 0; i < 1000; i++) for (int j = 0; j < 1000; j++) a[i][j] += 1; }
define void @streams(ptr noundef %a) {
entry:
  br label %for.cond1.preheader
for.cond1.preheader:
  %i.0.wide = phi i64 [ 0, %entry ], [ %inc7.wide, %for.end ]
  br label %for.body3
for.body3:
  %j.0.wide = phi i64 [ 0, %for.cond1.preheader ], [ %inc.wide, %for.body3 ]
  %arrayidx5 = getelementptr inbounds [1000 x i32], ptr %a, i64 %i.0.wide, i64 %j.0.wide
  %0 = load i32, ptr %arrayidx5
  %add = add nsw i32 %0, 1
  store i32 %add, ptr %arrayidx5
  %inc.wide = add nsw i64 %j.0.wide, 1
  %cmp2 = icmp slt i64 %j.0.wide, 999
  br i1 %cmp2, label %for.body3, label %for.end
for.end:
  %inc7.wide = add nsw i64 %i.0.wide, 1
  %cmp = icmp slt i64 %i.0.wide, 999
  br i1 %cmp, label %for.cond1.preheader, label %for.end8
for.end8:
  ret void
}

; void small(int (*a)[8]) { for (int j = 0; j < 8; j++) for (int i = 0; i < 8; i++) a[i][j] = 0; }
define void @small(ptr noundef %a) {
entry:
  br label %for.cond1.preheader
for.cond1.preheader:
  %j.0.wide = phi i64 [ 0, %entry ], [ %inc7.wide, %for.end ]
  br label %for.body3
for.body3:
  %i.0.wide = phi i64 [ 0, %for.cond1.preheader ], [ %inc.wide, %for.body3 ]
  %arrayidx5 = getelementptr inbounds [8 x i32], ptr %a, i64 %i.0.wide, i64 %j.0.wide
  store i32 0, ptr %arrayidx5
  %inc.wide = add nsw i64 %i.0.wide, 1
  %cmp2 = icmp slt i64 %i.0.wide, 7
  br i1 %cmp2, label %for.body3, label %for.end
for.end:
  %inc7.wide = add nsw i64 %j.0.wide, 1
  %cmp = icmp slt i64 %j.0.wide, 7
  br i1 %cmp, label %for.cond1.preheader, label %for.end8
for.end8:
  ret void
}

; void skewed(int (*a)[64]) { for (int i = 1; i < 64; i++) for (int j = 0; j < 63; j++) a[i][j] = a[i - 1][j + 1]; }
define void @skewed(ptr noundef %a) {
entry:
  br label %for.cond1.preheader
for.cond1.preheader:
  %i.0.wide = phi i64 [ 1, %entry ], [ %inc11.wide, %for.end ]
  %sub.wide = add nsw i64 %i.0.wide, -1
  br label %for.body3
for.body3:
  %j.0.wide = phi i64 [ 0, %for.cond1.preheader ], [ %add.wide, %for.body3 ]
  %add.wide = add nsw i64 %j.0.wide, 1
  %arrayidx5 = getelementptr inbounds [64 x i32], ptr %a, i64 %sub.wide, i64 %add.wide
  %0 = load i32, ptr %arrayidx5
  %arrayidx9 = getelementptr inbounds [64 x i32], ptr %a, i64 %i.0.wide, i64 %j.0.wide
  store i32 %0, ptr %arrayidx9
  %cmp2 = icmp slt i64 %j.0.wide, 62
  br i1 %cmp2, label %for.body3, label %for.end
for.end:
  %inc11.wide = add nsw i64 %i.0.wide, 1
  %cmp = icmp slt i64 %i.0.wide, 63
  br i1 %cmp, label %for.cond1.preheader, label %for.end12
for.end12:
  ret void
}
