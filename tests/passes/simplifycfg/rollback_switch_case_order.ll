; RUN: opt -passes=checkpoint-save,sccp,simplifycfg,checkpoint-rollback
; After the rollback the module must print exactly as it did when saved, with every switch case in its old position and with its old target.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@limit = global i32 10

define i32 @classify(i32 %code) noinline {
entry:
  switch i32 %code, label %other [
    i32 8, label %other
    i32 2, label %low
    i32 6, label %forward
    i32 9, label %high
    i32 1, label %other
    i32 4, label %done
  ]
forward:
  br label %other
low:
  br label %done
high:
  %doubled = shl i32 %code, 1
  br label %done
other:
  br label %done
done:
  %r = phi i32 [ 1, %other ], [ %doubled, %high ], [ 7, %entry ], [ 3, %low ]
  ret i32 %r
}

define i32 @main() {
entry:
  %n = load volatile i32, ptr @limit
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %hash = phi i32 [ 0, %entry ], [ %r, %loop ]
  %class = call i32 @classify(i32 %i)
  %scaled = mul i32 %hash, 5
  %r = add i32 %scaled, %class
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  %bad = icmp ne i32 %r, 2616423
  %status = zext i1 %bad to i32
  ret i32 %status
}
