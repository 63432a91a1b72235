; A coroutine may go on on another thread, so even a call that touches no memory is made again.
; RUN: test $(passwalk opt %s -passes=early-cse,gvn | grep -c 'call i64 @pthread_self') = 2
; RUN: passwalk opt %s -passes=licm | sed -n '/^round:/,$p' | grep -c -e 'call ptr @llvm.threadlocal' -e 'store i32 %more' | grep -x 2
@own = thread_local global i32 0
define i64 @hops() presplitcoroutine {
entry:
  %count = alloca i32
  %first = call i64 @pthread_self()
  br label %round
round:
  %address = call ptr @llvm.threadlocal.address.p0(ptr @own)
  store volatile i32 1, ptr %address
  %old = load i32, ptr %count
  %more = add i32 %old, 1
  store i32 %more, ptr %count
  %state = call i8 @llvm.coro.suspend(token none, i1 false)
  %resumed = icmp eq i8 %state, 0
  br i1 %resumed, label %round, label %end
end:
  %second = call i64 @pthread_self()
  %moved = sub i64 %first, %second
  ret i64 %moved
}
declare i64 @pthread_self() memory(none) nounwind willreturn
declare ptr @llvm.threadlocal.address.p0(ptr)
declare i8 @llvm.coro.suspend(token, i1)
