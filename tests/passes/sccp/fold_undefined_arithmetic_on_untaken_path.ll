; RUN: opt -passes=sccp
; Overflowing divisions, zero divisors and oversized shifts on a path that is not taken must neither stop the constant folder nor affect the path that is.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@mode = global i32 0
@sink = global i128 0

define i32 @guarded(i32 %mode) noinline {
entry:
  switch i32 %mode, label %join [
    i32 1, label %overflow
    i32 2, label %zero
    i32 3, label %shift
  ]
overflow:
  %q32 = sdiv i32 -2147483648, -1
  %q64 = sdiv i64 -9223372036854775808, -1
  %r64 = srem i64 -9223372036854775808, -1
  %q128 = sdiv i128 -170141183460469231731687303715884105728, -1
  store volatile i64 %q64, ptr @sink
  store volatile i64 %r64, ptr @sink
  store volatile i128 %q128, ptr @sink
  br label %join
zero:
  %nothing = sub i32 7, 7
  %by_zero = udiv i32 9, %nothing
  %rest = srem i32 9, %nothing
  store volatile i32 %rest, ptr @sink
  br label %join
shift:
  %far = shl i32 1, 200
  %width = lshr i64 -1, 64
  %negative = ashr i128 -8, -1
  store volatile i64 %width, ptr @sink
  store volatile i128 %negative, ptr @sink
  br label %join
join:
  %r = phi i32 [ %q32, %overflow ], [ %by_zero, %zero ], [ %far, %shift ], [ 77, %entry ]
  ret i32 %r
}

define i32 @main() {
  %mode = load volatile i32, ptr @mode
  %r = call i32 @guarded(i32 %mode)
  %bad = icmp ne i32 %r, 77
  %status = zext i1 %bad to i32
  ret i32 %status
}
