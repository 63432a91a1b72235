; RUN: opt -passes=mem2reg
; With typed pointers a lifetime marker goes through a cast. A landing pad's block can hold a phi.
declare void @llvm.lifetime.start.p0i8(i64, i8*)
declare void @work()
declare i32 @personality(...)

define i32 @progress() personality i32 (...)* @personality {
entry:
  %stage = alloca i32
  %bytes = bitcast i32* %stage to i8*
  call void @llvm.lifetime.start.p0i8(i64 4, i8* %bytes)
  store i32 1, i32* %stage
  invoke void @work() to label %second unwind label %pad
second:
  store i32 2, i32* %stage
  invoke void @work() to label %done unwind label %pad
pad:
  %exception = landingpad { i8*, i32 } cleanup
  %reached = load i32, i32* %stage
  ret i32 %reached
done:
  ret i32 0
}
