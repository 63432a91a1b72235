; RUN: opt -passes=sandbox-vectorizer<dsa>
; Only the callers show that @apart's arrays are disjoint, and that @overlapping's are not.
@a = global [5 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5]
@b = global [5 x i32] zeroinitializer

define void @apart(ptr %to, ptr %from) {
  %from0 = getelementptr i32, ptr %from, i64 0
  %to0 = getelementptr i32, ptr %to, i64 0
  %x0 = load i32, ptr %from0
  %y0 = add i32 %x0, 7
  store i32 %y0, ptr %to0
  %from1 = getelementptr i32, ptr %from, i64 1
  %to1 = getelementptr i32, ptr %to, i64 1
  %x1 = load i32, ptr %from1
  %y1 = add i32 %x1, 7
  store i32 %y1, ptr %to1
  %from2 = getelementptr i32, ptr %from, i64 2
  %to2 = getelementptr i32, ptr %to, i64 2
  %x2 = load i32, ptr %from2
  %y2 = add i32 %x2, 7
  store i32 %y2, ptr %to2
  %from3 = getelementptr i32, ptr %from, i64 3
  %to3 = getelementptr i32, ptr %to, i64 3
  %x3 = load i32, ptr %from3
  %y3 = add i32 %x3, 7
  store i32 %y3, ptr %to3
  ret void
}

define void @overlapping(ptr %to, ptr %from) {
  %from0 = getelementptr i32, ptr %from, i64 0
  %to0 = getelementptr i32, ptr %to, i64 0
  %x0 = load i32, ptr %from0
  %y0 = add i32 %x0, 7
  store i32 %y0, ptr %to0
  %from1 = getelementptr i32, ptr %from, i64 1
  %to1 = getelementptr i32, ptr %to, i64 1
  %x1 = load i32, ptr %from1
  %y1 = add i32 %x1, 7
  store i32 %y1, ptr %to1
  %from2 = getelementptr i32, ptr %from, i64 2
  %to2 = getelementptr i32, ptr %to, i64 2
  %x2 = load i32, ptr %from2
  %y2 = add i32 %x2, 7
  store i32 %y2, ptr %to2
  %from3 = getelementptr i32, ptr %from, i64 3
  %to3 = getelementptr i32, ptr %to, i64 3
  %x3 = load i32, ptr %from3
  %y3 = add i32 %x3, 7
  store i32 %y3, ptr %to3
  ret void
}

define i32 @main() {
  call void @apart(ptr @b, ptr @a)
  call void @overlapping(ptr getelementptr (i32, ptr @b, i64 1), ptr @b)
  %last = load i32, ptr getelementptr (i32, ptr @b, i64 4)
  %status = sub i32 %last, 36
  ret i32 %status
}
