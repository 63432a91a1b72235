; RUN: opt -passes=reg2mem
; The result of an invoke exists only on its normal edge.
declare i32 @get()
declare i32 @personality(...)

define i32 @f(i1 %c) personality ptr @personality {
entry:
  br i1 %c, label %first, label %second
first:
  %a = invoke i32 @get() to label %end unwind label %pad
second:
  %b = invoke i32 @get() to label %after unwind label %pad
after:
  %twice = add i32 %b, %b
  br label %end
pad:
  %which = phi i32 [ 1, %first ], [ 2, %second ]
  %exception = landingpad { ptr, i32 } cleanup
  br label %end
end:
  %r = phi i32 [ %a, %first ], [ %twice, %after ], [ %which, %pad ]
  ret i32 %r
}
