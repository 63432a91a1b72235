; RUN: opt -passes=loop-idiom
; void fill_down(int *a, int n) { for (int i = n - 1; i >= 0; i--) a[i] = -1; }
define void @fill_down(ptr noundef %a, i32 noundef %n) {
entry:
  %sub = add nsw i32 %n, -1
  %cmp.first = icmp sgt i32 %sub, -1
  br i1 %cmp.first, label %for.body, label %for.end
for.body:
  %i.0 = phi i32 [ %dec, %for.body ], [ %sub, %entry ]
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 -1, ptr %arrayidx
  %dec = add nsw i32 %i.0, -1
  %cmp = icmp sgt i32 %dec, -1
  br i1 %cmp, label %for.body, label %for.end
for.end:
  ret void
}

; void copy(int *restrict a, int *b, int n) { for (int i = 0; i < n; i++) a[i] = b[i]; }
define void @copy(ptr noalias noundef %a, ptr noundef %b, i32 noundef %n) {
entry:
  %cmp.first = icmp slt i32 0, %n
  br i1 %cmp.first, label %for.body, label %for.end
for.body:
  %i.0 = phi i32 [ %inc, %for.body ], [ 0, %entry ]
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %b, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %idxprom1 = sext i32 %i.0 to i64
  %arrayidx2 = getelementptr inbounds i32, ptr %a, i64 %idxprom1
  store i32 %0, ptr %arrayidx2
  %inc = add nsw i32 %i.0, 1
  %cmp = icmp slt i32 %inc, %n
  br i1 %cmp, label %for.body, label %for.end
for.end:
  ret void
}

; void shift(int *a, int n) { for (int i = 0; i < n; i++) a[i] = a[i + 1]; }
define void @shift(ptr noundef %a, i32 noundef %n) {
entry:
  %cmp.first = icmp slt i32 0, %n
  br i1 %cmp.first, label %for.body, label %for.end
for.body:
  %i.0 = phi i32 [ %inc, %for.body ], [ 0, %entry ]
  %add = add nsw i32 %i.0, 1
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %idxprom1 = sext i32 %i.0 to i64
  %arrayidx2 = getelementptr inbounds i32, ptr %a, i64 %idxprom1
  store i32 %0, ptr %arrayidx2
  %inc = add nsw i32 %i.0, 1
  %cmp = icmp slt i32 %inc, %n
  br i1 %cmp, label %for.body, label %for.end
for.end:
  ret void
}

; This repeats the first element, and memmove would not.
; void smear(int *a, int n) { for (int i = 0; i < n; i++) a[i + 1] = a[i]; }
define void @smear(ptr noundef %a, i32 noundef %n) {
entry:
  %cmp.first = icmp slt i32 0, %n
  br i1 %cmp.first, label %for.body, label %for.end
for.body:
  %i.0 = phi i32 [ %inc, %for.body ], [ 0, %entry ]
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %add = add nsw i32 %i.0, 1
  %idxprom1 = sext i32 %add to i64
  %arrayidx2 = getelementptr inbounds i32, ptr %a, i64 %idxprom1
  store i32 %0, ptr %arrayidx2
  %inc = add nsw i32 %i.0, 1
  %cmp = icmp slt i32 %inc, %n
  br i1 %cmp, label %for.body, label %for.end
for.end:
  ret void
}

; int watched(int *a, int *b, int n) { int s = 0; for (int i = 0; i < n; i++) { a[i] = 0; s += *b; } return s; }
define i32 @watched(ptr noundef %a, ptr noundef %b, i32 noundef %n) {
entry:
  %cmp.first = icmp slt i32 0, %n
  br i1 %cmp.first, label %for.body, label %for.end
for.body:
  %i.0 = phi i32 [ %inc, %for.body ], [ 0, %entry ]
  %s.0 = phi i32 [ %add, %for.body ], [ 0, %entry ]
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 0, ptr %arrayidx
  %0 = load i32, ptr %b
  %add = add nsw i32 %s.0, %0
  %inc = add nsw i32 %i.0, 1
  %cmp = icmp slt i32 %inc, %n
  br i1 %cmp, label %for.body, label %for.end
for.end:
  %s.0.rotated1 = phi i32 [ %add, %for.body ], [ 0, %entry ]
  ret i32 %s.0.rotated1
}

; void leaves(int *restrict a, int *b, int n) { for (int i = 0; i < n && b[i]; i++) a[i] = 0; }
define void @leaves(ptr noalias noundef %a, ptr noundef %b, i32 noundef %n) {
entry:
  %cmp.first = icmp slt i32 0, %n
  br i1 %cmp.first, label %land.lhs.true, label %for.end
land.lhs.true:
  %i.0 = phi i32 [ %inc, %for.body ], [ 0, %entry ]
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %b, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %tobool = icmp ne i32 %0, 0
  br i1 %tobool, label %for.body, label %for.end
for.body:
  %idxprom1 = sext i32 %i.0 to i64
  %arrayidx2 = getelementptr inbounds i32, ptr %a, i64 %idxprom1
  store i32 0, ptr %arrayidx2
  %inc = add nsw i32 %i.0, 1
  %cmp = icmp slt i32 %inc, %n
  br i1 %cmp, label %land.lhs.true, label %for.end
for.end:
  ret void
}

; void my_memset(char *a, char c, int n) { for (int i = 0; i < n; i++) a[i] = c; }
define void @my_memset(ptr noundef %a, i8 noundef signext %c, i32 noundef %n) {
entry:
  %cmp.first = icmp slt i32 0, %n
  br i1 %cmp.first, label %for.body, label %for.end
for.body:
  %i.0 = phi i32 [ %inc, %for.body ], [ 0, %entry ]
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i8, ptr %a, i64 %idxprom
  store i8 %c, ptr %arrayidx
  %inc = add nsw i32 %i.0, 1
  %cmp = icmp slt i32 %inc, %n
  br i1 %cmp, label %for.body, label %for.end
for.end:
  ret void
}

@a = global [22 x i32] [i32 3, i32 10, i32 17, i32 1, i32 8, i32 15, i32 22, i32 6, i32 13, i32 20, i32 4, i32 11, i32 18, i32 2, i32 9, i32 16, i32 0, i32 7, i32 14, i32 21, i32 5, i32 12]
@expected = constant [22 x i32] [i32 -1, i32 -1, i32 17, i32 5, i32 12, i32 22, i32 6, i32 13, i32 13, i32 20, i32 20, i32 20, i32 20, i32 0, i32 0, i32 0, i32 0, i32 7, i32 14, i32 21, i32 5, i32 12]
declare i32 @memcmp(ptr, ptr, i64)

define i32 @main() {
  call void @fill_down(ptr @a, i32 2)
  call void @fill_down(ptr getelementptr (i32, ptr @a, i64 2), i32 0)
  call void @copy(ptr getelementptr (i32, ptr @a, i64 3), ptr getelementptr (i32, ptr @a, i64 20), i32 2)
  call void @shift(ptr getelementptr (i32, ptr @a, i64 5), i32 3)
  call void @smear(ptr getelementptr (i32, ptr @a, i64 9), i32 3)
  %result5 = call i32 @watched(ptr getelementptr (i32, ptr @a, i64 13), ptr getelementptr (i32, ptr @a, i64 15), i32 4)
  %wrong5 = xor i32 %result5, 32
  %differs = call i32 @memcmp(ptr @a, ptr @expected, i64 88)
  %any0 = or i32 %wrong5, %differs
  %failed = icmp ne i32 %any0, 0
  %status = zext i1 %failed to i32
  ret i32 %status
}
