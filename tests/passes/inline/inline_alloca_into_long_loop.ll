; RUN: opt -passes=inline
; Inlining a callee with a 64 KiB local into a loop must not make the stack grow on every iteration.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@rounds = global i32 8000

define internal i32 @via_buffer(i32 %i) alwaysinline {
  %buffer = alloca [16384 x i32]
  %index = zext i32 %i to i64
  %cell = getelementptr [16384 x i32], ptr %buffer, i64 0, i64 %index
  store volatile i32 %i, ptr %cell
  %v = load volatile i32, ptr %cell
  ret i32 %v
}

define i32 @total(i32 %n) noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  %term = call i32 @via_buffer(i32 %i)
  %sum.next = add i32 %sum, %term
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %sum.next
}

define i32 @main() {
  %n = load volatile i32, ptr @rounds
  %r = call i32 @total(i32 %n)
  %bad = icmp ne i32 %r, 31996000
  %status = zext i1 %bad to i32
  ret i32 %status
}
