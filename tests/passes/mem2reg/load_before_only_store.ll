; RUN: opt -passes=mem2reg
; A load that precedes the slot's only store inside a loop must see the value stored by the previous iteration.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@count = global i32 4

define i32 @sum_previous_squares(i32 %n) noinline {
entry:
  %last = alloca i32
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %i.next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  %square = mul i32 %i, %i
  %old = load i32, ptr %last
  store i32 %square, ptr %last
  %first = icmp eq i32 %i, 1
  %term = select i1 %first, i32 0, i32 %old
  %sum.next = add i32 %sum, %term
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %sum.next
}

define i32 @main() {
  %n = load volatile i32, ptr @count
  %r = call i32 @sum_previous_squares(i32 %n)
  %bad = icmp ne i32 %r, 14
  %status = zext i1 %bad to i32
  ret i32 %status
}
