; RUN: opt -passes=poolalloc<all>
; Functions named only in a global initializer are real call targets, so an object passed to them may be kept or freed there.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%Action = type { i32, ptr }

@actions = internal global [2 x %Action] [%Action { i32 10, ptr @keep }, %Action { i32 20, ptr @discard }]
@kept = internal global ptr null
@first = global i64 0
@second = global i64 1

declare ptr @malloc(i64)
declare void @free(ptr)

define internal void @keep(ptr %item) noinline {
  store ptr %item, ptr @kept
  ret void
}

define internal void @discard(ptr %item) noinline {
  call void @free(ptr %item)
  ret void
}

define internal void @submit(i64 %which, i64 %value) noinline {
  %item = call ptr @malloc(i64 8)
  store i64 %value, ptr %item
  %field = getelementptr [2 x %Action], ptr @actions, i64 0, i64 %which, i32 1
  %action = load ptr, ptr %field
  call void %action(ptr %item)
  ret void
}

define i32 @main() {
  %first = load volatile i64, ptr @first
  %second = load volatile i64, ptr @second
  call void @submit(i64 %first, i64 111)
  call void @submit(i64 %second, i64 222)
  %item = load ptr, ptr @kept
  %r = load i64, ptr %item
  call void @free(ptr %item)
  %bad = icmp ne i64 %r, 111
  %status = zext i1 %bad to i32
  ret i32 %status
}
