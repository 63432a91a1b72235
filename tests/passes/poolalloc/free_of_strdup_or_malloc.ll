; RUN: opt -passes=poolalloc<all>
; A free whose pointer may come from strdup or from malloc must return each block to the allocator that made it.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@text = constant [3 x i8] c"hi\00"
@yes = global i1 true
@no = global i1 false

declare ptr @malloc(i64)
declare ptr @strdup(ptr)
declare void @free(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define internal ptr @make(i1 %duplicate) noinline {
entry:
  br i1 %duplicate, label %library, label %own
library:
  %copy = call ptr @strdup(ptr @text)
  br label %join
own:
  %block = call ptr @malloc(i64 96)
  call void @llvm.memset.p0.i64(ptr %block, i8 120, i64 96, i1 false)
  br label %join
join:
  %p = phi ptr [ %copy, %library ], [ %block, %own ]
  ret ptr %p
}

define internal i8 @consume(ptr %p) noinline {
  %first = load i8, ptr %p
  call void @free(ptr %p)
  ret i8 %first
}

define i32 @main() {
  %yes = load volatile i1, ptr @yes
  %no = load volatile i1, ptr @no
  %short = call ptr @make(i1 %yes)
  %neighbour = call ptr @make(i1 %yes)
  %a = call i8 @consume(ptr %short)
  %long = call ptr @make(i1 %no)
  %b = call i8 @consume(ptr %neighbour)
  %c = call i8 @consume(ptr %long)
  %same = sub i8 %a, %b
  %r = add i8 %same, %c
  %bad = icmp ne i8 %r, 120
  %status = zext i1 %bad to i32
  ret i32 %status
}
