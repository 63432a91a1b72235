; RUN: opt -passes=licm,loop-rotate,licm
; An invariant division must not run when the loop body runs zero times, because the divisor may then be zero.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@none = global i32 0
@four = global i32 4

define i32 @hand_out(i32 %total, i32 %people) noinline {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %given = phi i32 [ 0, %entry ], [ %given.next, %body ]
  %more = icmp ult i32 %i, %people
  br i1 %more, label %body, label %done
body:
  %share = udiv i32 %total, %people
  %given.next = add i32 %given, %share
  %i.next = add i32 %i, 1
  br label %head
done:
  ret i32 %given
}

define i32 @main() {
  %none = load volatile i32, ptr @none
  %four = load volatile i32, ptr @four
  %a = call i32 @hand_out(i32 30, i32 %none)
  %b = call i32 @hand_out(i32 30, i32 %four)
  %r = add i32 %a, %b
  %bad = icmp ne i32 %r, 28
  %status = zext i1 %bad to i32
  ret i32 %status
}
