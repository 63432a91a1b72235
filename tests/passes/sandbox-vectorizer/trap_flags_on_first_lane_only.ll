; RUN: opt -passes=sandbox-vectorizer
; A vector instruction may be exact or disjoint only if every lane was, and here only the first lane is.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@source = global [4 x i32] [i32 16, i32 13, i32 -7, i32 31]
@result = global [4 x i32] zeroinitializer
@expected = constant [4 x i32] [i32 5, i32 3, i32 -1, i32 7]

declare i32 @memcmp(ptr, ptr, i64)

define void @odd_quarters(ptr noalias %out, ptr noalias %in) noinline {
  %out1 = getelementptr i32, ptr %out, i64 1
  %out2 = getelementptr i32, ptr %out, i64 2
  %out3 = getelementptr i32, ptr %out, i64 3
  %in1 = getelementptr i32, ptr %in, i64 1
  %in2 = getelementptr i32, ptr %in, i64 2
  %in3 = getelementptr i32, ptr %in, i64 3
  %x0 = load i32, ptr %in
  %x1 = load i32, ptr %in1
  %x2 = load i32, ptr %in2
  %x3 = load i32, ptr %in3
  %q0 = ashr exact i32 %x0, 2
  %q1 = ashr i32 %x1, 2
  %q2 = ashr i32 %x2, 2
  %q3 = ashr i32 %x3, 2
  %m0 = or disjoint i32 %q0, 1
  %m1 = or i32 %q1, 1
  %m2 = or i32 %q2, 1
  %m3 = or i32 %q3, 1
  store i32 %m0, ptr %out
  store i32 %m1, ptr %out1
  store i32 %m2, ptr %out2
  store i32 %m3, ptr %out3
  ret void
}

define i32 @main() {
  call void @odd_quarters(ptr @result, ptr @source)
  %r = call i32 @memcmp(ptr @result, ptr @expected, i64 16)
  %bad = icmp ne i32 %r, 0
  %status = zext i1 %bad to i32
  ret i32 %status
}
