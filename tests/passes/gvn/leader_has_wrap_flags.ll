; RUN: opt -passes=gvn
; The sum that feeds the carry test may wrap, so it must not inherit nuw or nsw from an earlier sum that only reaches a dead slot.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@input = global i32 -2000000000

define i1 @carries(i32 %x, i32 %y) noinline {
  %unread = alloca i32
  %strict = add nuw nsw i32 %x, %y
  store i32 %strict, ptr %unread
  %wrapping = add i32 %x, %y
  %carry = icmp ult i32 %wrapping, %x
  ret i1 %carry
}

define i32 @main() {
  %x = load volatile i32, ptr @input
  %y = load volatile i32, ptr @input
  %r = call i1 @carries(i32 %x, i32 %y)
  %bad = icmp ne i1 %r, true
  %status = zext i1 %bad to i32
  ret i32 %status
}
