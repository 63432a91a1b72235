; RUN: opt -passes=sandbox-vectorizer
; The buffers may overlap, so no load may move above the store that precedes it.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@cells = global [5 x i32] [i32 1, i32 20, i32 40, i32 60, i32 80]
@expected = constant [5 x i32] [i32 1, i32 4, i32 7, i32 10, i32 13]
@distance = global i64 1

declare i32 @memcmp(ptr, ptr, i64)

define void @add_three(ptr %out, ptr %in) noinline {
  %out1 = getelementptr i32, ptr %out, i64 1
  %out2 = getelementptr i32, ptr %out, i64 2
  %out3 = getelementptr i32, ptr %out, i64 3
  %in1 = getelementptr i32, ptr %in, i64 1
  %in2 = getelementptr i32, ptr %in, i64 2
  %in3 = getelementptr i32, ptr %in, i64 3
  %x0 = load i32, ptr %in
  %y0 = add i32 %x0, 3
  store i32 %y0, ptr %out
  %x1 = load i32, ptr %in1
  %y1 = add i32 %x1, 3
  store i32 %y1, ptr %out1
  %x2 = load i32, ptr %in2
  %y2 = add i32 %x2, 3
  store i32 %y2, ptr %out2
  %x3 = load i32, ptr %in3
  %y3 = add i32 %x3, 3
  store i32 %y3, ptr %out3
  ret void
}

define i32 @main() {
  %distance = load volatile i64, ptr @distance
  %out = getelementptr i32, ptr @cells, i64 %distance
  call void @add_three(ptr %out, ptr @cells)
  %r = call i32 @memcmp(ptr @cells, ptr @expected, i64 20)
  %bad = icmp ne i32 %r, 0
  %status = zext i1 %bad to i32
  ret i32 %status
}
