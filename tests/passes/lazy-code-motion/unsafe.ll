; RUN: opt -passes=lazy-code-motion

@sink = global i32 0

declare void @exit(i32)

define void @leave_if_zero(i32 %b) {
  %zero = icmp eq i32 %b, 0
  br i1 %zero, label %leave, label %stay
leave:
  call void @exit(i32 0)
  unreachable
stay:
  ret void
}

; The loop may not run at all.
define i32 @top_tested(i32 %n, i32 %a, i32 %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %k = mul i32 %a, %b
  %next = add i32 %i, %k
  br label %loop
exit:
  ret i32 %i
}

; The call may not return, so the division stays behind it. The product moves.
define i32 @behind_call(i1 %c, i32 %a, i32 %b) {
entry:
  br i1 %c, label %then, label %join
then:
  %x = sdiv i32 %a, %b
  %p = mul i32 %a, %b
  br label %join
join:
  call void @leave_if_zero(i32 %b)
  %y = sdiv i32 %a, %b
  %q = mul i32 %a, %b
  %r = add i32 %y, %q
  ret i32 %r
}

; The loop does not end if %b is 0.
define i32 @behind_loop(i1 %c, i32 %a, i32 %b) {
entry:
  br i1 %c, label %then, label %wait
then:
  %x = udiv i32 %a, %b
  store i32 %x, ptr @sink
  br label %wait
wait:
  %i = phi i32 [ 0, %entry ], [ 0, %then ], [ %next, %wait ]
  %next = add i32 %i, %b
  %more = icmp ult i32 %next, 10
  br i1 %more, label %wait, label %exit
exit:
  %y = udiv i32 %a, %b
  ret i32 %y
}

define i32 @by_address(ptr %target, i32 %a, i32 %b) {
entry:
  indirectbr ptr %target, [label %then, label %join]
then:
  %x = add i32 %a, %b
  br label %join
join:
  %y = add i32 %a, %b
  ret i32 %y
}

define i32 @main() {
  %never = call i32 @behind_call(i1 false, i32 1, i32 0)
  ret i32 1
}
