; RUN: opt -passes=licm<addresses>

@cells = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]

; The row lies before the array. The narrow sum may wrap, so it stays.
define i32 @sum(i64 %start, i8 %small) {
entry:
  br label %loop
loop:
  %j = phi i64 [ 100, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %both, %loop ]
  %k = add nsw i64 %start, %j
  %p = getelementptr inbounds i32, ptr @cells, i64 %k
  %x = load i32, ptr %p
  %j.narrow = trunc i64 %j to i8
  %narrow = add i8 %j.narrow, %small
  %q = getelementptr inbounds i32, ptr @cells, i8 %narrow
  %y = load i32, ptr %q
  %one = add i32 %total, %x
  %both = add i32 %one, %y
  %next = add i64 %j, 1
  %more = icmp slt i64 %next, 104
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %both
}

define i32 @main() {
  %r = call i32 @sum(i64 -100, i8 -100)
  %status = sub i32 %r, 20
  ret i32 %status
}
