; RUN: opt -passes=reg2mem
; The phis read each other's old values, and %a is also used after the loop.
define i32 @swap(i32 %n) {
entry:
  br label %loop
loop:
  %a = phi i32 [ 1, %entry ], [ %b, %loop ]
  %b = phi i32 [ 2, %entry ], [ %a, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %a
}

define i32 @main() {
  %r = call i32 @swap(i32 4)
  %status = sub i32 %r, 2
  ret i32 %status
}
