; RUN: opt -passes=loop-unroll
; int sum(int *a, int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }
define i32 @sum(ptr noundef %a, i32 noundef %n) {
entry:
  %cmp.first = icmp slt i32 0, %n
  br i1 %cmp.first, label %for.body, label %for.end
for.body:
  %i.0 = phi i32 [ %inc, %for.body ], [ 0, %entry ]
  %s.0 = phi i32 [ %add, %for.body ], [ 0, %entry ]
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %add = add nsw i32 %s.0, %0
  %inc = add nsw i32 %i.0, 1
  %cmp = icmp slt i32 %inc, %n
  br i1 %cmp, label %for.body, label %for.end
for.end:
  %s.0.rotated1 = phi i32 [ %add, %for.body ], [ 0, %entry ]
  ret i32 %s.0.rotated1
}

; The other exit stays in each copy.
; int find(int *a, int n, int x) { int i = 0; for (; i < n; i++) if (a[i] == x) break; return i; }
define i32 @find(ptr noundef %a, i32 noundef %n, i32 noundef %x) {
entry:
  %cmp.first = icmp slt i32 0, %n
  br i1 %cmp.first, label %for.body, label %for.end
for.body:
  %i.0 = phi i32 [ %inc, %if.end ], [ 0, %entry ]
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %cmp1 = icmp eq i32 %0, %x
  br i1 %cmp1, label %for.end, label %if.end
if.end:
  %inc = add nsw i32 %i.0, 1
  %cmp = icmp slt i32 %inc, %n
  br i1 %cmp, label %for.body, label %for.end
for.end:
  %i.0.rotated1 = phi i32 [ %i.0, %for.body ], [ %inc, %if.end ], [ 0, %entry ]
  ret i32 %i.0.rotated1
}

; It makes 256 iterations if the end is 0, which does not fit its counter.
; int wraps(unsigned char end) { int s = 0; unsigned char i = 0; do s ^= s + i; while (++i != end); return s; }
define i32 @wraps(i8 noundef zeroext %end) {
entry:
  br label %do.body
do.body:
  %i.0 = phi i8 [ 0, %entry ], [ %inc, %do.body ]
  %s.0 = phi i32 [ 0, %entry ], [ %xor, %do.body ]
  %conv = zext i8 %i.0 to i32
  %add = add nsw i32 %s.0, %conv
  %xor = xor i32 %s.0, %add
  %inc = add i8 %i.0, 1
  %cmp = icmp ne i8 %inc, %end
  br i1 %cmp, label %do.body, label %do.end
do.end:
  ret i32 %xor
}

@a = global [11 x i32] [i32 3, i32 10, i32 17, i32 1, i32 8, i32 15, i32 22, i32 6, i32 13, i32 20, i32 4]
@expected = constant [11 x i32] [i32 3, i32 10, i32 17, i32 1, i32 8, i32 15, i32 22, i32 6, i32 13, i32 20, i32 4]
declare i32 @memcmp(ptr, ptr, i64)

define i32 @main() {
  %result0 = call i32 @sum(ptr @a, i32 0)
  %wrong0 = xor i32 %result0, 0
  %result1 = call i32 @sum(ptr @a, i32 3)
  %wrong1 = xor i32 %result1, 30
  %result2 = call i32 @sum(ptr @a, i32 4)
  %wrong2 = xor i32 %result2, 31
  %result3 = call i32 @sum(ptr @a, i32 11)
  %wrong3 = xor i32 %result3, 119
  %result4 = call i32 @find(ptr @a, i32 11, i32 8)
  %wrong4 = xor i32 %result4, 4
  %result5 = call i32 @find(ptr @a, i32 11, i32 20)
  %wrong5 = xor i32 %result5, 9
  %result6 = call i32 @find(ptr @a, i32 11, i32 99)
  %wrong6 = xor i32 %result6, 11
  %result7 = call i32 @wraps(i8 0)
  %wrong7 = xor i32 %result7, -253
  %result8 = call i32 @wraps(i8 5)
  %wrong8 = xor i32 %result8, 12
  %differs = call i32 @memcmp(ptr @a, ptr @expected, i64 44)
  %any0 = or i32 %wrong0, %wrong1
  %any1 = or i32 %any0, %wrong2
  %any2 = or i32 %any1, %wrong3
  %any3 = or i32 %any2, %wrong4
  %any4 = or i32 %any3, %wrong5
  %any5 = or i32 %any4, %wrong6
  %any6 = or i32 %any5, %wrong7
  %any7 = or i32 %any6, %wrong8
  %any8 = or i32 %any7, %differs
  %failed = icmp ne i32 %any8, 0
  %status = zext i1 %failed to i32
  ret i32 %status
}
