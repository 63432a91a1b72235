; profile-run attaches branch weights. A tracker that does not record
; metadata leaves them there, to steer later passes after the rollback.
define i32 @main() {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 100
  br i1 %more, label %loop, label %done

done:
  ret i32 0
}
