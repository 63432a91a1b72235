; RUN: opt -passes=sccp
; %x is 1 only because %other never runs, and %other never runs only because %x is 1.
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 1, %entry ], [ %y, %latch ]
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %changed = icmp ne i32 %x, 1
  br i1 %changed, label %other, label %latch
other:
  %z = add i32 %x, %n
  br label %latch
latch:
  %y = phi i32 [ %x, %loop ], [ %z, %other ]
  %next = add i32 %i, %y
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  %status = sub i32 %y, 1
  ret i32 %status
}

define i32 @main() {
  %status = call i32 @f(i32 5)
  ret i32 %status
}
