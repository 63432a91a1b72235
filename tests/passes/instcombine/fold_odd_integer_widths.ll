; RUN: opt -passes=instcombine
; Arithmetic on i24 and i65 must wrap, shift and take its sign at exactly that width.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@input = global i32 -1

define i32 @narrow(i32 %x) noinline {
  %wrapped = add i24 8388607, 6
  %signed = ashr i24 %wrapped, 20
  %overflowed = mul i24 4097, 4096
  %unsigned = udiv i24 %overflowed, 1024
  %low = trunc i32 %x to i24
  %up = shl i24 %low, 16
  %byte = lshr i24 %up, 16
  %constant = mul i24 %signed, %unsigned
  %sum = sub i24 %constant, %byte
  %r = sext i24 %sum to i32
  ret i32 %r
}

define i32 @wide(i32 %x) noinline {
  %carried = add i65 18446744073709551615, 9
  %top = lshr i65 %carried, 62
  %negative = icmp slt i65 %carried, 0
  %sign = select i1 %negative, i65 100, i65 200
  %doubled = shl i65 %carried, 1
  %quarter = udiv i65 %doubled, 4
  %ones = sext i32 %x to i65
  %high = lshr i65 %ones, 60
  %s0 = add i65 %top, %sign
  %s1 = add i65 %s0, %quarter
  %s2 = add i65 %s1, %high
  %upper = lshr i65 %s2, 60
  %s3 = add i65 %s2, %upper
  %r = trunc i65 %s3 to i32
  ret i32 %r
}

define i32 @main() {
  %x = load volatile i32, ptr @input
  %a = call i32 @narrow(i32 %x)
  %b = call i32 @wide(i32 %x)
  %a.ok = icmp eq i32 %a, -287
  %b.ok = icmp eq i32 %b, 139
  %second = select i1 %b.ok, i32 0, i32 2
  %status = select i1 %a.ok, i32 %second, i32 1
  ret i32 %status
}
