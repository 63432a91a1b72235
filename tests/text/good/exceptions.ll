; Exceptions as Linux and macOS do them, and as Windows does.
@info = external constant ptr

declare i32 @may_throw()
declare i32 @personality(...)

define i32 @landing() personality ptr @personality {
  %value = invoke i32 @may_throw() to label %fine unwind label %caught
fine:
  %kept = phi i32 [ %value, %0 ]
  ret i32 %value
caught:
  %exception = landingpad { ptr, i32 } cleanup catch ptr @info filter [1 x ptr] [ptr @info] filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %exception
}

define void @funclets() personality ptr @personality {
  %value = invoke i32 @may_throw() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %catch = catchpad within %switch [ptr @info, i32 0, ptr null]
  %again = call i32 @may_throw() [ "funclet"(token %catch) ]
  catchret from %catch to label %done
cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
done:
  ret void
}
