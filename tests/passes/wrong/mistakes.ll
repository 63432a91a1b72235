; RUN: opt -passes=wrong-hoist-division,wrong-keep-nsw,wrong-swap-phi
; The wrong passes leave IR that verifies. The phis of a loop cannot be swapped without breaking that.
define i32 @f(i32 %a, i32 %b, i32 %n) {
entry:
  %empty = icmp eq i32 %n, 0
  br i1 %empty, label %done, label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %twice = mul i32 %a, 2
  %part = sdiv i32 %twice, %n
  %some = add nsw i32 %i, %part
  %i.next = add nsw i32 %some, %b
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  %result = phi i32 [ %a, %entry ], [ %b, %loop ]
  ret i32 %result
}
