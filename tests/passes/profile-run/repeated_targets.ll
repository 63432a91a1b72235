; RUN: opt -passes=profile-run
; Each slot of a switch has a weight of its own. A branch that never ran loses the one that it had.
define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %i.next = add i32 %i, 1
  %kind = and i32 %i, 3
  switch i32 %kind, label %latch [
    i32 0, label %latch
    i32 7, label %never
  ]
never:
  br i1 true, label %latch, label %done, !prof !0
latch:
  %more = icmp ult i32 %i.next, 10
  br i1 %more, label %loop, label %done
done:
  ret i32 0
}

define void @unused() {
  ret void
}

!0 = !{!"branch_weights", i32 5, i32 6}
