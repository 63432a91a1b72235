; A coroutine goes on using its objects after its first return, so their pool cannot end there.
; RUN: passwalk opt %s '-passes=poolalloc<all>' --explain -o a.ll 2>&1 | grep 'leave object on malloc'
declare ptr @malloc(i64)
declare i8 @llvm.coro.suspend(token, i1)

define void @task() presplitcoroutine {
  %object = call ptr @malloc(i64 8)
  %how = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %how, label %suspended [ i8 0, label %resumed ]
resumed:
  store i64 1, ptr %object
  br label %suspended
suspended:
  ret void
}
