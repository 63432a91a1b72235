; RUN: opt -passes=loop-unroll,simplifycfg
; The phis of a block take their values at the same time, so two that exchange values must keep doing so in every unrolled copy.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@one = global i32 1
@two = global i32 2

define i32 @alternate_digits(i32 %x, i32 %y) noinline {
entry:
  br label %loop
loop:
  %a = phi i32 [ %x, %entry ], [ %b, %loop ]
  %b = phi i32 [ %y, %entry ], [ %a, %loop ]
  %digits = phi i32 [ 0, %entry ], [ %digits.next, %loop ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %shifted = mul i32 %digits, 10
  %digits.next = add i32 %shifted, %a
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 4
  br i1 %more, label %loop, label %done
done:
  %room = mul i32 %digits.next, 10
  %r = add i32 %room, %b
  ret i32 %r
}

define i32 @main() {
  %x = load volatile i32, ptr @one
  %y = load volatile i32, ptr @two
  %r = call i32 @alternate_digits(i32 %x, i32 %y)
  %bad = icmp ne i32 %r, 12121
  %status = zext i1 %bad to i32
  ret i32 %status
}
