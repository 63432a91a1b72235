; RUN: opt -passes=sandbox-vectorizer
; These chains avoid overflow only in source order, so a regrouped vector form must carry neither nsw nor nuw.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@terms = global [8 x i32] [i32 -2000000000, i32 2000000000, i32 2000000000, i32 -2000000000, i32 -2000000000, i32 2000000000, i32 2000000000, i32 -1999999993]
@factors = global [4 x i32] [i32 0, i32 70000, i32 80000, i32 90000]

define i32 @sum(ptr %in) noinline {
  %in1 = getelementptr i32, ptr %in, i64 1
  %in2 = getelementptr i32, ptr %in, i64 2
  %in3 = getelementptr i32, ptr %in, i64 3
  %in4 = getelementptr i32, ptr %in, i64 4
  %in5 = getelementptr i32, ptr %in, i64 5
  %in6 = getelementptr i32, ptr %in, i64 6
  %in7 = getelementptr i32, ptr %in, i64 7
  %x0 = load i32, ptr %in
  %x1 = load i32, ptr %in1
  %x2 = load i32, ptr %in2
  %x3 = load i32, ptr %in3
  %x4 = load i32, ptr %in4
  %x5 = load i32, ptr %in5
  %x6 = load i32, ptr %in6
  %x7 = load i32, ptr %in7
  %r1 = add nsw i32 %x0, %x1
  %r2 = add nsw i32 %r1, %x2
  %r3 = add nsw i32 %r2, %x3
  %r4 = add nsw i32 %r3, %x4
  %r5 = add nsw i32 %r4, %x5
  %r6 = add nsw i32 %r5, %x6
  %r7 = add nsw i32 %r6, %x7
  ret i32 %r7
}

define i32 @product(ptr %in) noinline {
  %in1 = getelementptr i32, ptr %in, i64 1
  %in2 = getelementptr i32, ptr %in, i64 2
  %in3 = getelementptr i32, ptr %in, i64 3
  %x0 = load i32, ptr %in
  %x1 = load i32, ptr %in1
  %x2 = load i32, ptr %in2
  %x3 = load i32, ptr %in3
  %r1 = mul nuw i32 %x0, %x1
  %r2 = mul nuw i32 %r1, %x2
  %r3 = mul nuw i32 %r2, %x3
  ret i32 %r3
}

define i32 @main() {
  %a = call i32 @sum(ptr @terms)
  %b = call i32 @product(ptr @factors)
  %r = xor i32 %a, %b
  %bad = icmp ne i32 %r, 7
  %status = zext i1 %bad to i32
  ret i32 %status
}
