; RUN: opt -passes=lazy-code-motion

@sink = global i32 0

; The edge is critical. Only %x promises nsw, so it must give that up.
define i32 @partial(i1 %c, i32 %a, i32 %b) {
entry:
  br i1 %c, label %then, label %join
then:
  %x = add nsw i32 %a, %b
  store i32 %x, ptr @sink
  br label %join
join:
  %y = add i32 %b, %a
  ret i32 %y
}

; It is anticipated from the entry on, and yet each path computes it at the last moment.
define i32 @lazy(i1 %c, i32 %a, i32 %b) {
entry:
  br i1 %c, label %then, label %else
then:
  %x = mul i32 %a, %b
  %again = mul i32 %a, %b
  store i32 %again, ptr @sink
  br label %join
else:
  store i32 0, ptr @sink
  br label %late
late:
  br label %join
join:
  %y = mul i32 %a, %b
  ret i32 %y
}

; The first iteration is sure to divide, and then the sum is invariant too.
define i32 @invariant(i32 %n, i32 %a, i32 %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %q = sdiv i32 %a, %b
  %step = add i32 %q, 1
  %next = add i32 %i, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}

; The phi kills the expression in each iteration.
define i32 @killed(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %join ]
  %odd = trunc i32 %i to i1
  br i1 %odd, label %then, label %join
then:
  %x = add i32 %i, 3
  store i32 %x, ptr @sink
  br label %join
never:
  br label %join
join:
  %next = add i32 %i, 3
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}

define i32 @main() {
  %r0 = call i32 @partial(i1 true, i32 2, i32 3)
  %bad0 = icmp ne i32 %r0, 5
  %any0 = or i1 false, %bad0
  %r1 = call i32 @partial(i1 false, i32 2, i32 3)
  %bad1 = icmp ne i32 %r1, 5
  %any1 = or i1 %any0, %bad1
  %r2 = call i32 @lazy(i1 true, i32 2, i32 3)
  %bad2 = icmp ne i32 %r2, 6
  %any2 = or i1 %any1, %bad2
  %r3 = call i32 @lazy(i1 false, i32 2, i32 3)
  %bad3 = icmp ne i32 %r3, 6
  %any3 = or i1 %any2, %bad3
  %r4 = call i32 @invariant(i32 10, i32 6, i32 2)
  %bad4 = icmp ne i32 %r4, 12
  %any4 = or i1 %any3, %bad4
  %r5 = call i32 @killed(i32 10)
  %bad5 = icmp ne i32 %r5, 12
  %any5 = or i1 %any4, %bad5
  %status = zext i1 %any5 to i32
  ret i32 %status
}
