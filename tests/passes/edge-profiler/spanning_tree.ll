; RUN: opt -passes=edge-profiler<spanning-tree>
; Three counters are enough, and only one of them runs in each iteration.
define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp ult i32 %i, 10
  br i1 %more, label %body, label %done
body:
  %odd = trunc i32 %i to i1
  br i1 %odd, label %left, label %right
left:
  br label %latch
right:
  br label %latch
latch:
  %i.next = add i32 %i, 1
  br label %loop
done:
  %last = phi i32 [ %i, %loop ]
  %status = sub i32 %last, 10
  ret i32 %status
}
