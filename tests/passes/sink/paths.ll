; RUN: opt -passes=sink

@cell = global i32 7

; %x and the load before it sink. %always is needed on both paths.
define i32 @branch(i1 %c, i32 %a) {
entry:
  %v = load i32, ptr @cell
  %x = mul i32 %v, %a
  %always = add i32 %a, 1
  br i1 %c, label %then, label %end
then:
  %y = add i32 %x, 1
  br label %end
end:
  %r = phi i32 [ %y, %then ], [ 0, %entry ]
  %s = add i32 %r, %always
  ret i32 %s
}

define i32 @written(i1 %c) {
entry:
  %v = load i32, ptr @cell
  store i32 9, ptr @cell
  br i1 %c, label %then, label %end
then:
  ret i32 %v
end:
  ret i32 0
}

; %last leaves the loop, and %step does not enter it.
define i32 @loop(i32 %n) {
entry:
  %step = lshr i32 %n, 2
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %last = mul i32 %i, 10
  %next = add i32 %i, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %last
}

define i32 @main() {
  %r0 = call i32 @branch(i1 true, i32 2)
  %bad0 = icmp ne i32 %r0, 18
  %any0 = or i1 false, %bad0
  %r1 = call i32 @branch(i1 false, i32 2)
  %bad1 = icmp ne i32 %r1, 3
  %any1 = or i1 %any0, %bad1
  %r2 = call i32 @written(i1 true)
  %bad2 = icmp ne i32 %r2, 7
  %any2 = or i1 %any1, %bad2
  %r3 = call i32 @loop(i32 8)
  %bad3 = icmp ne i32 %r3, 60
  %any3 = or i1 %any2, %bad3
  %status = zext i1 %any3 to i32
  ret i32 %status
}
