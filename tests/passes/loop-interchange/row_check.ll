; RUN: opt -passes=loop-interchange
; With more than w columns the rows overlap, and the order matters.
; void shade(int n, int m, int w, int *a) {
;   for (int j = 0; j < m; j++) for (int i = 0; i < n; i++) a[i * w + j] = 2 * a[i * w + j] + i;
; }
define void @shade(i32 noundef %n, i32 noundef %m, i32 noundef %w, ptr noundef %a) {
entry:
  %cmp.first = icmp sgt i32 %m, 0
  br i1 %cmp.first, label %for.cond1.preheader.preheader, label %for.end12
for.cond1.preheader.preheader:
  %cmp2.first = icmp sgt i32 %n, 0
  %m.wide = sext i32 %m to i64
  %w.wide = sext i32 %w to i64
  %n.wide = sext i32 %n to i64
  br label %for.cond1.preheader
for.cond1.preheader:
  %j.0.wide1 = phi i64 [ 0, %for.cond1.preheader.preheader ], [ %inc11.wide, %for.end ]
  br i1 %cmp2.first, label %for.body3.preheader, label %for.end
for.body3.preheader:
  br label %for.body3
for.body3:
  %i.0.wide = phi i64 [ 0, %for.body3.preheader ], [ %inc.wide, %for.body3 ]
  %i.0 = trunc nsw i64 %i.0.wide to i32
  %mul.wide = mul nsw i64 %i.0.wide, %w.wide
  %add.wide = add nsw i64 %mul.wide, %j.0.wide1
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %add.wide
  %0 = load i32, ptr %arrayidx
  %mul4 = shl nsw i32 %0, 1
  %add5 = add nsw i32 %mul4, %i.0
  store i32 %add5, ptr %arrayidx
  %inc.wide = add nsw i64 %i.0.wide, 1
  %cmp2 = icmp slt i64 %inc.wide, %n.wide
  br i1 %cmp2, label %for.body3, label %for.end.loopexit
for.end.loopexit:
  br label %for.end
for.end:
  %inc11.wide = add nsw i64 %j.0.wide1, 1
  %cmp = icmp slt i64 %inc11.wide, %m.wide
  br i1 %cmp, label %for.cond1.preheader, label %for.end12.loopexit
for.end12.loopexit:
  br label %for.end12
for.end12:
  ret void
}

@a = global [21 x i32] [i32 3, i32 10, i32 17, i32 1, i32 8, i32 15, i32 22, i32 6, i32 13, i32 20, i32 4, i32 11, i32 18, i32 2, i32 9, i32 16, i32 0, i32 7, i32 14, i32 21, i32 5]
@expected = constant [21 x i32] [i32 6, i32 20, i32 34, i32 3, i32 17, i32 31, i32 46, i32 14, i32 28, i32 40, i32 8, i32 46, i32 74, i32 13, i32 41, i32 34, i32 2, i32 15, i32 57, i32 85, i32 10]
declare i32 @memcmp(ptr, ptr, i64)

define i32 @main() {
  call void @shade(i32 3, i32 3, i32 3, ptr @a)
  call void @shade(i32 3, i32 4, i32 2, ptr getelementptr (i32, ptr @a, i64 9))
  call void @shade(i32 2, i32 3, i32 -1, ptr getelementptr (i32, ptr @a, i64 18))
  %differs = call i32 @memcmp(ptr @a, ptr @expected, i64 84)
  %failed = icmp ne i32 %differs, 0
  %status = zext i1 %failed to i32
  ret i32 %status
}
