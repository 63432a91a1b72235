; RUN: opt -passes=indvars
; The sum of 0 to n - 1 wraps in a byte, and its formula must too.
define i32 @gauss(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i8 [ 0, %entry ], [ %more.sum, %loop ]
  %term = trunc i32 %i to i8
  %more.sum = add i8 %sum, %term
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %result = zext i8 %more.sum to i32
  ret i32 %result
}

; With one iteration the result is 7, even if the step is poison.
define i32 @poison_step(i32 %n, i32 %step) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 7, %entry ], [ %x.next, %loop ]
  %x.next = add i32 %x, %step
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %x
}

; Each exit has its own count.
define i32 @two_exits(i8 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 250, %entry ], [ %next, %latch ]
  %x = phi i32 [ 0, %entry ], [ %x.next, %latch ]
  %x.next = add i32 %x, 2
  %found = icmp eq i8 %i, %m
  br i1 %found, label %early, label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %late
early:
  ret i32 %x
late:
  ret i32 %x.next
}

define i32 @main() {
  %result0 = call i32 @gauss(i32 0)
  %wrong0 = xor i32 %result0, 0
  %result1 = call i32 @gauss(i32 300)
  %wrong1 = xor i32 %result1, 50
  %result2 = call i32 @poison_step(i32 1, i32 poison)
  %wrong2 = xor i32 %result2, 7
  %result3 = call i32 @poison_step(i32 5, i32 3)
  %wrong3 = xor i32 %result3, 19
  %result4 = call i32 @two_exits(i8 4, i8 2)
  %wrong4 = xor i32 %result4, 16
  %result5 = call i32 @two_exits(i8 2, i8 4)
  %wrong5 = xor i32 %result5, 16
  %any0 = or i32 %wrong0, %wrong1
  %any1 = or i32 %any0, %wrong2
  %any2 = or i32 %any1, %wrong3
  %any3 = or i32 %any2, %wrong4
  %any4 = or i32 %any3, %wrong5
  %failed = icmp ne i32 %any4, 0
  %status = zext i1 %failed to i32
  ret i32 %status
}
