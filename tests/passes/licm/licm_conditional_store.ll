; RUN: opt -passes=licm
; A store that the loop never reaches must not happen before or after it, not even to write back the old value, because the target may be read-only.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@read_only = constant i32 5
@writable = global i32 5
@count = global i32 6

define void @mark_if_reached(ptr noalias %flag, i32 %key, i32 %n) noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %hit = icmp eq i32 %i, %key
  br i1 %hit, label %mark, label %latch
mark:
  store i32 9, ptr %flag
  br label %latch
latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i32 @main() {
  %n = load volatile i32, ptr @count
  call void @mark_if_reached(ptr @writable, i32 50, i32 %n)
  %missed = load volatile i32, ptr @writable
  call void @mark_if_reached(ptr @writable, i32 3, i32 %n)
  %found = load volatile i32, ptr @writable
  call void @mark_if_reached(ptr @read_only, i32 50, i32 %n)
  %tens = mul i32 %missed, 10
  %r = add i32 %tens, %found
  %bad = icmp ne i32 %r, 59
  %status = zext i1 %bad to i32
  ret i32 %status
}
