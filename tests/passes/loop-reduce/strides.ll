; RUN: opt -passes=loop-reduce
; One new pointer serves both fields, and takes over the test.
; void fields(int *a, int n) { for (int i = 0; i < n; i++) a[3 * i] = a[3 * i + 1]; }
define void @fields(ptr noundef %a, i32 noundef %n) {
entry:
  %cmp.first = icmp slt i32 0, %n
  br i1 %cmp.first, label %for.body.preheader, label %for.end
for.body.preheader:
  %n.wide = sext i32 %n to i64
  br label %for.body
for.body:
  %i.0.wide = phi i64 [ 0, %for.body.preheader ], [ %inc.wide, %for.body ]
  %mul.wide = mul nsw i64 %i.0.wide, 3
  %add.wide = add nsw i64 %mul.wide, 1
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %add.wide
  %0 = load i32, ptr %arrayidx
  %mul1.wide = mul nsw i64 %i.0.wide, 3
  %arrayidx3 = getelementptr inbounds i32, ptr %a, i64 %mul1.wide
  store i32 %0, ptr %arrayidx3
  %inc.wide = add nsw i64 %i.0.wide, 1
  %cmp = icmp slt i64 %inc.wide, %n.wide
  br i1 %cmp, label %for.body, label %for.end.loopexit
for.end.loopexit:
  br label %for.end
for.end:
  ret void
}

; The stride may be 0, so the old counter must stay for the test.
; int column(int *a, int n, int w) { int s = 0; for (int i = 0; i < n; i++) s += a[i * w]; return s; }
define i32 @column(ptr noundef %a, i32 noundef %n, i32 noundef %w) {
entry:
  %cmp.first = icmp slt i32 0, %n
  br i1 %cmp.first, label %for.body.preheader, label %for.end
for.body.preheader:
  %w.wide = sext i32 %w to i64
  %n.wide = sext i32 %n to i64
  br label %for.body
for.body:
  %i.0.wide = phi i64 [ 0, %for.body.preheader ], [ %inc.wide, %for.body ]
  %s.0 = phi i32 [ %add, %for.body ], [ 0, %for.body.preheader ]
  %mul.wide = mul nsw i64 %i.0.wide, %w.wide
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %mul.wide
  %0 = load i32, ptr %arrayidx
  %add = add nsw i32 %s.0, %0
  %inc.wide = add nsw i64 %i.0.wide, 1
  %cmp = icmp slt i64 %inc.wide, %n.wide
  br i1 %cmp, label %for.body, label %for.end.loopexit
for.end.loopexit:
  br label %for.end
for.end:
  %s.0.rotated1 = phi i32 [ 0, %entry ], [ %add, %for.end.loopexit ]
  ret i32 %s.0.rotated1
}

; void plain(int *a, int n) { for (int i = 0; i < n; i++) a[i] += 1; }
define void @plain(ptr noundef %a, i32 noundef %n) {
entry:
  %cmp.first = icmp slt i32 0, %n
  br i1 %cmp.first, label %for.body.preheader, label %for.end
for.body.preheader:
  %n.wide = sext i32 %n to i64
  br label %for.body
for.body:
  %i.0.wide = phi i64 [ 0, %for.body.preheader ], [ %inc.wide, %for.body ]
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %i.0.wide
  %0 = load i32, ptr %arrayidx
  %add = add nsw i32 %0, 1
  store i32 %add, ptr %arrayidx
  %inc.wide = add nsw i64 %i.0.wide, 1
  %cmp = icmp slt i64 %inc.wide, %n.wide
  br i1 %cmp, label %for.body, label %for.end.loopexit
for.end.loopexit:
  br label %for.end
for.end:
  ret void
}

; The product comes back to 0 every fourth iteration, so it cannot take over the test.
; int wraps(int n) { unsigned s = 0; for (unsigned i = 0; i < n; i++) s ^= s / 2 + i * 0xc0000000; return s; }
define i32 @wraps(i32 noundef %n) {
entry:
  %cmp.first = icmp ult i32 0, %n
  br i1 %cmp.first, label %for.body.preheader, label %for.end
for.body.preheader:
  br label %for.body
for.body:
  %i.0 = phi i32 [ %inc, %for.body ], [ 0, %for.body.preheader ]
  %s.0 = phi i32 [ %xor, %for.body ], [ 0, %for.body.preheader ]
  %div = lshr i32 %s.0, 1
  %mul = mul i32 %i.0, -1073741824
  %add = add i32 %div, %mul
  %xor = xor i32 %s.0, %add
  %inc = add i32 %i.0, 1
  %cmp = icmp ult i32 %inc, %n
  br i1 %cmp, label %for.body, label %for.end.loopexit
for.end.loopexit:
  br label %for.end
for.end:
  %s.0.rotated1 = phi i32 [ 0, %entry ], [ %xor, %for.end.loopexit ]
  ret i32 %s.0.rotated1
}

@a = global [10 x i32] [i32 3, i32 10, i32 17, i32 1, i32 8, i32 15, i32 22, i32 6, i32 13, i32 20]
@expected = constant [10 x i32] [i32 11, i32 11, i32 17, i32 8, i32 8, i32 15, i32 6, i32 6, i32 13, i32 20]
declare i32 @memcmp(ptr, ptr, i64)

define i32 @main() {
  call void @fields(ptr @a, i32 3)
  %result1 = call i32 @column(ptr @a, i32 3, i32 0)
  %wrong1 = xor i32 %result1, 30
  %result2 = call i32 @column(ptr getelementptr (i32, ptr @a, i64 9), i32 3, i32 -4)
  %wrong2 = xor i32 %result2, 45
  call void @plain(ptr @a, i32 2)
  %result4 = call i32 @wraps(i32 9)
  %wrong4 = xor i32 %result4, 75497472
  %differs = call i32 @memcmp(ptr @a, ptr @expected, i64 40)
  %any0 = or i32 %wrong1, %wrong2
  %any1 = or i32 %any0, %wrong4
  %any2 = or i32 %any1, %differs
  %failed = icmp ne i32 %any2, 0
  %status = zext i1 %failed to i32
  ret i32 %status
}
