; Some calls must come last, or in the entry block.
; RUN: passwalk opt %s -passes=mergereturn | opt-22 -passes=verify -disable-output
; RUN: passwalk opt %s -passes=tailcallelim | opt-22 -passes=verify -disable-output
; RUN: passwalk opt %s -passes=inline | opt-22 -passes=verify -disable-output
; RUN: passwalk opt %s -passes=break-crit-edges,edge-profiler | opt-22 -passes=verify -disable-output
; RUN: passwalk opt %s -O2 | opt-22 -passes=verify -disable-output
define i32 @gives_up(i1 %c) {
  br i1 %c, label %slow, label %fast
slow:
  %r = call i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"() ]
  ret i32 %r
fast:
  ret i32 0
}
define ptr @forwards(i1 %c) {
  br i1 %c, label %on, label %off
on:
  %r = musttail call ptr @other(i1 %c)
  %cast = bitcast ptr %r to ptr
  ret ptr %cast
off:
  ret ptr null
}
define void @converges(i1 %c) convergent {
  %token = call token @llvm.experimental.convergence.entry()
  br i1 %c, label %again, label %end
again:
  call void @converges(i1 false) [ "convergencectrl"(token %token) ]
  ret void
end:
  ret void
}
define void @maybe(i1 %c) {
  br i1 %c, label %yes, label %no
yes:
  call ptr @other(i1 %c)
  br label %no
no:
  ret void
}
define void @escapes(i1 %c) {
  %slot = alloca i32
  call void @maybe(i1 %c)
  call void (...) @llvm.localescape(ptr %slot)
  ret void
}
declare ptr @other(i1)
declare i32 @llvm.experimental.deoptimize.i32(...)
declare token @llvm.experimental.convergence.entry()
declare void @llvm.localescape(...)
