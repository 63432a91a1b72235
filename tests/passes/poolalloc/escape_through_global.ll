; RUN: opt -passes=poolalloc<all>
; An object reachable from a global, directly or through another object, must outlive the function that allocated it.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%Link = type { ptr, ptr }

@head = internal global ptr null
@input = global i64 3

declare ptr @malloc(i64)
declare void @free(ptr)

define internal void @push(i64 %value) noinline {
  %box = call ptr @malloc(i64 8)
  store i64 %value, ptr %box
  %link = call ptr @malloc(i64 16)
  %next = getelementptr %Link, ptr %link, i64 0, i32 1
  %old = load ptr, ptr @head
  store ptr %box, ptr %link
  store ptr %old, ptr %next
  store ptr %link, ptr @head
  ret void
}

define internal i64 @pop() noinline {
  %link = load ptr, ptr @head
  %next = getelementptr %Link, ptr %link, i64 0, i32 1
  %rest = load ptr, ptr %next
  store ptr %rest, ptr @head
  %box = load ptr, ptr %link
  %value = load i64, ptr %box
  call void @free(ptr %box)
  call void @free(ptr %link)
  ret i64 %value
}

define i32 @main() {
  %x = load volatile i64, ptr @input
  call void @push(i64 %x)
  call void @push(i64 8)
  %a = call i64 @pop()
  %b = call i64 @pop()
  %tens = mul i64 %a, 10
  %r = add i64 %tens, %b
  %bad = icmp ne i64 %r, 83
  %status = zext i1 %bad to i32
  ret i32 %status
}
