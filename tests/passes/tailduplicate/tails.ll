; RUN: opt -passes=tailduplicate

define i32 @returns(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %else
then:
  br label %end
else:
  br label %end
end:
  %r = phi i32 [ 1, %then ], [ %x, %else ]
  ret i32 %r
}

; The loop gets a second back edge, and %sum.next a phi after the loop.
define i32 @latch(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %latch ]
  %odd = trunc i32 %i to i1
  br i1 %odd, label %then, label %latch
then:
  %added = add i32 %sum, %i
  br label %latch
latch:
  %sum.next = phi i32 [ %added, %then ], [ %sum, %loop ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum.next
}

define i32 @used_later(i1 %c, i1 %d) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %v = phi i32 [ 1, %then ], [ 2, %entry ]
  br i1 %d, label %yes, label %no
yes:
  ret i32 %v
no:
  ret i32 0
}

define i32 @main() {
  %r0 = call i32 @returns(i1 true, i32 4)
  %bad0 = icmp ne i32 %r0, 1
  %any0 = or i1 false, %bad0
  %r1 = call i32 @returns(i1 false, i32 4)
  %bad1 = icmp ne i32 %r1, 4
  %any1 = or i1 %any0, %bad1
  %r2 = call i32 @latch(i32 6)
  %bad2 = icmp ne i32 %r2, 9
  %any2 = or i1 %any1, %bad2
  %r3 = call i32 @latch(i32 5)
  %bad3 = icmp ne i32 %r3, 4
  %any3 = or i1 %any2, %bad3
  %r4 = call i32 @used_later(i1 false, i1 true)
  %bad4 = icmp ne i32 %r4, 2
  %any4 = or i1 %any3, %bad4
  %status = zext i1 %any4 to i32
  ret i32 %status
}
