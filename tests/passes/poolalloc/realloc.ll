; RUN: opt -passes=poolalloc<all>
; Growing a block with realloc must keep its contents, leave its neighbour alone and use the allocator that owns it.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@size = global i64 6000

declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define internal ptr @pair(i64 %value) noinline {
  %p = call ptr @malloc(i64 16)
  %second = getelementptr i64, ptr %p, i64 1
  store i64 %value, ptr %p
  store i64 %value, ptr %second
  ret ptr %p
}

define internal i64 @grow(i64 %size, i1 %c) noinline {
  %a = call ptr @pair(i64 41)
  %b = call ptr @pair(i64 7)
  %chosen = select i1 %c, ptr %a, ptr %b
  %other = select i1 %c, ptr %b, ptr %a
  %grown = call ptr @realloc(ptr %chosen, i64 %size)
  %tail = getelementptr i8, ptr %grown, i64 16
  %added = sub i64 %size, 16
  call void @llvm.memset.p0.i64(ptr %tail, i8 -1, i64 %added, i1 false)
  %second = getelementptr i64, ptr %grown, i64 1
  %kept = load i64, ptr %second
  %untouched = load i64, ptr %other
  call void @free(ptr %grown)
  call void @free(ptr %other)
  %scaled = mul i64 %kept, 100
  %r = add i64 %scaled, %untouched
  ret i64 %r
}

define i32 @main() {
  %size = load volatile i64, ptr @size
  %c = icmp ugt i64 %size, 16
  %r = call i64 @grow(i64 %size, i1 %c)
  %bad = icmp ne i64 %r, 4107
  %status = zext i1 %bad to i32
  ret i32 %status
}
