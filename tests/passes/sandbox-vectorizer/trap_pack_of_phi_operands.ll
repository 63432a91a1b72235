; RUN: opt -passes=sandbox-vectorizer
; Instructions that pack or unpack phi values must not land among a block's phis.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@choice = global i1 true
@result = global [2 x i64] zeroinitializer

define i64 @blend(ptr noalias %out, i1 %c, i64 %a, i64 %b) noinline {
entry:
  br i1 %c, label %adjust, label %join
adjust:
  %up = add i64 %a, 10
  %flipped = xor i64 %b, 1
  br label %join
join:
  %base = phi i64 [ %up, %adjust ], [ %a, %entry ]
  %left = phi i64 [ %flipped, %adjust ], [ %b, %entry ]
  %right = phi i64 [ %up, %adjust ], [ 4, %entry ]
  %tag = phi i64 [ 100, %adjust ], [ 200, %entry ]
  %out1 = getelementptr i64, ptr %out, i64 1
  %s0 = sub i64 %base, %left
  %s1 = sub i64 %b, %right
  %t0 = shl i64 %s0, 1
  %t1 = shl i64 %s1, 1
  %u0 = xor i64 %t0, 9
  %u1 = xor i64 %t1, 9
  %v0 = add i64 %u0, 300
  %v1 = add i64 %u1, 300
  %w0 = lshr i64 %v0, 1
  %w1 = lshr i64 %v1, 1
  %y0 = or i64 %w0, 2
  %y1 = or i64 %w1, 2
  %z0 = add i64 %y0, 5
  %z1 = add i64 %y1, 5
  store i64 %z0, ptr %out
  store i64 %z1, ptr %out1
  %extra = add i64 %tag, %right
  ret i64 %extra
}

define i32 @main() {
  %c = load volatile i1, ptr @choice
  %extra = call i64 @blend(ptr @result, i1 %c, i64 40, i64 6)
  %second = getelementptr i64, ptr @result, i64 1
  %r0 = load i64, ptr @result
  %r1 = load i64, ptr %second
  %product = mul i64 %r0, %r1
  %r = add i64 %product, %extra
  %bad = icmp ne i64 %r, 21978
  %status = zext i1 %bad to i32
  ret i32 %status
}
