declare i32 @g()

define i32 @no_personality() {
  %value = invoke i32 @g() to label %fine unwind label %caught
fine:
  br label %caught
caught:
  %exception = landingpad i8 cleanup
  ret i32 %value
}

define void @no_pad() personality ptr @g {
  invoke i32 @g() to label %fine unwind label %fine
fine:
  ret void
}
