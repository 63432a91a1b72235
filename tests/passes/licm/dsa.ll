; RUN: opt -passes=licm<dsa>
; Without a main, callers of @exported may pass anything, so only @private's load is hoisted.
define internal void @private(ptr %out, ptr %factor) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %hoisted = load i32, ptr %factor
  %place = getelementptr i32, ptr %out, i64 %i
  store i32 %hoisted, ptr %place
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @exported(ptr %out, ptr %factor) {
entry:
  %own = alloca i32
  store i32 5, ptr %own
  call void @private(ptr %out, ptr %own)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %kept = load i32, ptr %factor
  %place = getelementptr i32, ptr %out, i64 %i
  store i32 %kept, ptr %place
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}
