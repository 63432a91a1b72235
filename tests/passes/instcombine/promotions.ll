; RUN: opt -passes=instcombine
; What C's integer promotions and truth values leave behind.
define i8 @add_bytes(i8 %a, i8 %b) {
  %wide.a = zext i8 %a to i32
  %wide.b = zext i8 %b to i32
  %sum = add nsw i32 %wide.a, %wide.b
  %r = trunc i32 %sum to i8
  ret i8 %r
}

define i32 @is_digit(i8 noundef %c) {
entry:
  %wide = sext i8 %c to i32
  %low = icmp sge i32 %wide, 48
  %high = icmp sle i32 %wide, 57
  %both = select i1 %low, i1 %high, i1 false
  %number = zext i1 %both to i32
  %truth = icmp ne i32 %number, 0
  %not = xor i1 %truth, true
  br i1 %not, label %no, label %yes
no:
  ret i32 0
yes:
  ret i32 1
}

define void @weights_follow_their_targets(i1 %c) {
entry:
  %not = xor i1 %c, true
  br i1 %not, label %rare, label %usual, !prof !0
rare:
  unreachable
usual:
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 2000}
