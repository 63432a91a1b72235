; RUN: opt -passes='loop-tile,print<scalar-evolution>,loop-tile' -loop-tile-size=4
; The last tiles are short ones. The inner loops keep their trip counts, and are not tiled again.
; void transpose(int n, int m, int *restrict a, int *restrict b) {
;   for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) a[j * n + i] = b[i * m + j];
; }
define void @transpose(i32 noundef %n, i32 noundef %m, ptr noalias noundef %a, ptr noalias noundef %b) {
entry:
  %cmp.first = icmp sgt i32 %n, 0
  br i1 %cmp.first, label %for.cond1.preheader.preheader, label %for.end10
for.cond1.preheader.preheader:
  %cmp2.first = icmp sgt i32 %m, 0
  %m.wide1 = sext i32 %m to i64
  %n.wide1 = sext i32 %n to i64
  br label %for.cond1.preheader
for.cond1.preheader:
  %i.0.wide1 = phi i64 [ 0, %for.cond1.preheader.preheader ], [ %inc9.wide, %for.end ]
  %mul.wide1 = mul nsw i64 %i.0.wide1, %m.wide1
  br i1 %cmp2.first, label %for.body3.preheader, label %for.end
for.body3.preheader:
  br label %for.body3
for.body3:
  %j.0.wide = phi i64 [ 0, %for.body3.preheader ], [ %inc.wide, %for.body3 ]
  %add.wide = add nsw i64 %mul.wide1, %j.0.wide
  %arrayidx = getelementptr inbounds i32, ptr %b, i64 %add.wide
  %0 = load i32, ptr %arrayidx
  %mul4.wide = mul nsw i64 %j.0.wide, %n.wide1
  %add5.wide = add nsw i64 %mul4.wide, %i.0.wide1
  %arrayidx7 = getelementptr inbounds i32, ptr %a, i64 %add5.wide
  store i32 %0, ptr %arrayidx7
  %inc.wide = add nsw i64 %j.0.wide, 1
  %cmp2 = icmp slt i64 %inc.wide, %m.wide1
  br i1 %cmp2, label %for.body3, label %for.end.loopexit
for.end.loopexit:
  br label %for.end
for.end:
  %inc9.wide = add nsw i64 %i.0.wide1, 1
  %cmp = icmp slt i64 %inc9.wide, %n.wide1
  br i1 %cmp, label %for.cond1.preheader, label %for.end10.loopexit
for.end10.loopexit:
  br label %for.end10
for.end10:
  ret void
}

@a = global [60 x i32] [i32 3, i32 10, i32 17, i32 1, i32 8, i32 15, i32 22, i32 6, i32 13, i32 20, i32 4, i32 11, i32 18, i32 2, i32 9, i32 16, i32 0, i32 7, i32 14, i32 21, i32 5, i32 12, i32 19, i32 3, i32 10, i32 17, i32 1, i32 8, i32 15, i32 22, i32 6, i32 13, i32 20, i32 4, i32 11, i32 18, i32 2, i32 9, i32 16, i32 0, i32 7, i32 14, i32 21, i32 5, i32 12, i32 19, i32 3, i32 10, i32 17, i32 1, i32 8, i32 15, i32 22, i32 6, i32 13, i32 20, i32 4, i32 11, i32 18, i32 2]
@expected = constant [60 x i32] [i32 6, i32 2, i32 21, i32 17, i32 13, i32 13, i32 9, i32 5, i32 1, i32 20, i32 20, i32 16, i32 12, i32 8, i32 4, i32 4, i32 0, i32 19, i32 15, i32 11, i32 11, i32 7, i32 3, i32 22, i32 18, i32 18, i32 14, i32 10, i32 6, i32 2, i32 6, i32 13, i32 20, i32 4, i32 11, i32 18, i32 2, i32 9, i32 16, i32 0, i32 7, i32 14, i32 21, i32 5, i32 12, i32 19, i32 3, i32 10, i32 17, i32 1, i32 8, i32 15, i32 22, i32 6, i32 13, i32 20, i32 4, i32 11, i32 18, i32 2]
declare i32 @memcmp(ptr, ptr, i64)

define i32 @main() {
  call void @transpose(i32 5, i32 6, ptr @a, ptr getelementptr (i32, ptr @a, i64 30))
  call void @transpose(i32 5, i32 0, ptr @a, ptr getelementptr (i32, ptr @a, i64 30))
  %differs = call i32 @memcmp(ptr @a, ptr @expected, i64 240)
  %failed = icmp ne i32 %differs, 0
  %status = zext i1 %failed to i32
  ret i32 %status
}
