; RUN: opt -passes=indvars
; Only the counted exit knows the last value.
declare i32 @may_throw(i32)
declare i32 @personality(...)

define i32 @f(i1 %c) personality ptr @personality {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %next = add nsw i32 %i, 1
  %result = invoke i32 @may_throw(i32 %i) to label %returned unwind label %caught
returned:
  br i1 %c, label %extra, label %latch
extra:
  call i32 @may_throw(i32 %result)
  br label %latch
latch:
  %more = icmp slt i32 %next, 1000
  br i1 %more, label %loop, label %done
caught:
  landingpad { ptr, i32 } cleanup
  ret i32 %i
done:
  %both = add i32 %result, %next
  ret i32 %both
}
