; RUN: opt -passes=loop-interchange
; licm has put the element of c in a register, and a guard stands before the inner loop.
; void product(int n, int m, int *restrict c, int *restrict a, int *restrict b) {
;   for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) for (int k = 0; k < m; k++) c[i * n + j] += a[i * m + k] * b[k * n + j];
; }
define void @product(i32 noundef %n, i32 noundef %m, ptr noalias noundef %c, ptr noalias noundef %a, ptr noalias noundef %b) {
entry:
  %cmp.first = icmp sgt i32 %n, 0
  br i1 %cmp.first, label %for.cond1.preheader.preheader, label %for.end22
for.cond1.preheader.preheader:
  %cmp5.first = icmp sgt i32 %m, 0
  %m.wide1 = sext i32 %m to i64
  %n.wide2 = sext i32 %n to i64
  br label %for.cond1.preheader
for.cond1.preheader:
  %i.0.wide = phi i64 [ 0, %for.cond1.preheader.preheader ], [ %inc21.wide, %for.end19.loopexit ]
  %mul.wide1 = mul nsw i64 %i.0.wide, %m.wide1
  %mul12.wide1 = mul nsw i64 %i.0.wide, %n.wide2
  br label %for.cond4.preheader
for.cond4.preheader:
  %j.0.wide1 = phi i64 [ 0, %for.cond1.preheader ], [ %inc18.wide, %for.end ]
  %add13.wide = add nsw i64 %mul12.wide1, %j.0.wide1
  %arrayidx15 = getelementptr inbounds i32, ptr %c, i64 %add13.wide
  br i1 %cmp5.first, label %for.body6.preheader, label %for.end
for.body6.preheader:
  %arrayidx15.start = load i32, ptr %arrayidx15
  br label %for.body6
for.body6:
  %k.0.wide = phi i64 [ 0, %for.body6.preheader ], [ %inc.wide, %for.body6 ]
  %arrayidx15.now = phi i32 [ %add16, %for.body6 ], [ %arrayidx15.start, %for.body6.preheader ]
  %add.wide = add nsw i64 %mul.wide1, %k.0.wide
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %add.wide
  %0 = load i32, ptr %arrayidx
  %mul7.wide = mul nsw i64 %k.0.wide, %n.wide2
  %add8.wide = add nsw i64 %mul7.wide, %j.0.wide1
  %arrayidx10 = getelementptr inbounds i32, ptr %b, i64 %add8.wide
  %1 = load i32, ptr %arrayidx10
  %mul11 = mul nsw i32 %0, %1
  %add16 = add nsw i32 %arrayidx15.now, %mul11
  %inc.wide = add nsw i64 %k.0.wide, 1
  %cmp5 = icmp slt i64 %inc.wide, %m.wide1
  br i1 %cmp5, label %for.body6, label %for.end.loopexit
for.end.loopexit:
  store i32 %add16, ptr %arrayidx15
  br label %for.end
for.end:
  %inc18.wide = add nsw i64 %j.0.wide1, 1
  %cmp2 = icmp slt i64 %inc18.wide, %n.wide2
  br i1 %cmp2, label %for.cond4.preheader, label %for.end19.loopexit
for.end19.loopexit:
  %inc21.wide = add nsw i64 %i.0.wide, 1
  %cmp = icmp slt i64 %inc21.wide, %n.wide2
  br i1 %cmp, label %for.cond1.preheader, label %for.end22.loopexit
for.end22.loopexit:
  br label %for.end22
for.end22:
  ret void
}

; With no terms it still stores a 0, so the original nest stays for that case.
; void sums(int n, int m, int *restrict out, int *restrict a) {
;   for (int j = 0; j < n; j++) { int s = 0; for (int i = 0; i < m; i++) s += a[i * n + j]; out[j] = s; }
; }
define void @sums(i32 noundef %n, i32 noundef %m, ptr noalias noundef %out, ptr noalias noundef %a) {
entry:
  %cmp.first = icmp sgt i32 %n, 0
  br i1 %cmp.first, label %for.cond1.preheader.preheader, label %for.end9
for.cond1.preheader.preheader:
  %cmp2.first = icmp sgt i32 %m, 0
  %n.wide1 = sext i32 %n to i64
  %m.wide = sext i32 %m to i64
  br label %for.cond1.preheader
for.cond1.preheader:
  %j.0.wide1 = phi i64 [ 0, %for.cond1.preheader.preheader ], [ %inc8.wide, %for.end ]
  br i1 %cmp2.first, label %for.body3.preheader, label %for.end
for.body3.preheader:
  br label %for.body3
for.body3:
  %i.0.wide = phi i64 [ 0, %for.body3.preheader ], [ %inc.wide, %for.body3 ]
  %s.0 = phi i32 [ %add4, %for.body3 ], [ 0, %for.body3.preheader ]
  %mul.wide = mul nsw i64 %i.0.wide, %n.wide1
  %add.wide = add nsw i64 %mul.wide, %j.0.wide1
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %add.wide
  %0 = load i32, ptr %arrayidx
  %add4 = add nsw i32 %s.0, %0
  %inc.wide = add nsw i64 %i.0.wide, 1
  %cmp2 = icmp slt i64 %inc.wide, %m.wide
  br i1 %cmp2, label %for.body3, label %for.end.loopexit
for.end.loopexit:
  br label %for.end
for.end:
  %s.0.rotated1 = phi i32 [ 0, %for.cond1.preheader ], [ %add4, %for.end.loopexit ]
  %arrayidx6 = getelementptr inbounds i32, ptr %out, i64 %j.0.wide1
  store i32 %s.0.rotated1, ptr %arrayidx6
  %inc8.wide = add nsw i64 %j.0.wide1, 1
  %cmp = icmp slt i64 %inc8.wide, %n.wide1
  br i1 %cmp, label %for.cond1.preheader, label %for.end9.loopexit
for.end9.loopexit:
  br label %for.end9
for.end9:
  ret void
}

@a = global [24 x i32] [i32 3, i32 10, i32 17, i32 1, i32 8, i32 15, i32 22, i32 6, i32 13, i32 20, i32 4, i32 11, i32 18, i32 2, i32 9, i32 16, i32 0, i32 7, i32 14, i32 21, i32 5, i32 12, i32 19, i32 3]
@expected = constant [24 x i32] [i32 303, i32 569, i32 279, i32 480, i32 35, i32 33, i32 0, i32 0, i32 13, i32 20, i32 4, i32 11, i32 18, i32 2, i32 9, i32 16, i32 0, i32 7, i32 14, i32 21, i32 5, i32 12, i32 19, i32 3]
declare i32 @memcmp(ptr, ptr, i64)

define i32 @main() {
  call void @product(i32 2, i32 3, ptr @a, ptr getelementptr (i32, ptr @a, i64 8), ptr getelementptr (i32, ptr @a, i64 16))
  call void @product(i32 2, i32 0, ptr @a, ptr getelementptr (i32, ptr @a, i64 8), ptr getelementptr (i32, ptr @a, i64 16))
  call void @sums(i32 2, i32 3, ptr getelementptr (i32, ptr @a, i64 4), ptr getelementptr (i32, ptr @a, i64 8))
  call void @sums(i32 2, i32 0, ptr getelementptr (i32, ptr @a, i64 6), ptr getelementptr (i32, ptr @a, i64 8))
  %differs = call i32 @memcmp(ptr @a, ptr @expected, i64 96)
  %failed = icmp ne i32 %differs, 0
  %status = zext i1 %failed to i32
  ret i32 %status
}
