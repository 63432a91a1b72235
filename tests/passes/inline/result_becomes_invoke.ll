; RUN: opt -passes=inline
; The callee returns the result of a call, which must become an invoke in the copy.
declare i32 @may_throw()
declare i32 @personality(...)

define internal i32 @forward() {
  %inner = call i32 @may_throw()
  ret i32 %inner
}

define i32 @guarded() personality ptr @personality {
entry:
  %outer = invoke i32 @forward() to label %done unwind label %failed

done:
  ret i32 %outer

failed:
  %pad = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %pad
}
