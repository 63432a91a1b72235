; RUN: opt -passes=gvn,dse
; A heap object that never escapes still changes between the two returns of setjmp.
target triple = "x86_64-pc-linux-gnu"
@b = global [200 x i8] zeroinitializer, align 16
declare noalias ptr @malloc(i64)
declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32) noreturn

define void @jump() noinline {
  call void @longjmp(ptr @b, i32 1)
  unreachable
}

define i32 @main() {
  %p = call ptr @malloc(i64 4)
  store i32 1, ptr %p
  %r = call i32 @_setjmp(ptr @b) returns_twice
  %c = icmp eq i32 %r, 0
  br i1 %c, label %first, label %second
first:
  store i32 0, ptr %p
  call void @jump()
  ret i32 2
second:
  %v = load i32, ptr %p
  ret i32 %v
}
