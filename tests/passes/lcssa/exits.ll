; RUN: opt -passes=lcssa
; Both exits get a phi, and a third one joins them.
define i32 @two_exits(i32 %n, i32 %m) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %next = add i32 %i, 1
  %found = icmp eq i32 %i, %m
  br i1 %found, label %early, label %latch
latch:
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %late
early:
  br label %done
late:
  br label %done
done:
  ret i32 %next
}

; The value leaves two loops at once.
define i32 @nested(i32 %n) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %j.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ %i, %outer ], [ %j.next, %inner ]
  %j.next = add i32 %j, 3
  %odd = trunc i32 %j.next to i1
  br i1 %odd, label %inner, label %latch
latch:
  %more = icmp slt i32 %j.next, %n
  br i1 %more, label %outer, label %done
done:
  ret i32 %j
}

define i32 @main() {
  %result0 = call i32 @two_exits(i32 9, i32 4)
  %wrong0 = xor i32 %result0, 5
  %result1 = call i32 @two_exits(i32 3, i32 4)
  %wrong1 = xor i32 %result1, 3
  %result2 = call i32 @nested(i32 20)
  %wrong2 = xor i32 %result2, 21
  %any0 = or i32 %wrong0, %wrong1
  %any1 = or i32 %any0, %wrong2
  %failed = icmp ne i32 %any1, 0
  %status = zext i1 %failed to i32
  ret i32 %status
}
