; RUN: opt -passes=bb-profiler,bb-profiler
; A function that counts writes memory. The list of destructors grows, and _exit runs none of them.
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @tidy, ptr null }]

declare void @_exit(i32)

define void @tidy() {
  ret void
}

define i32 @zero() memory(none) nounwind willreturn {
entry:
  ret i32 0
}

define i32 @main() {
entry:
  %slot = alloca i32
  %status = call i32 @zero() memory(none)
  call void @_exit(i32 %status)
  unreachable
}
