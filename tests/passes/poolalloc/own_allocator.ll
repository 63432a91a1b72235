; RUN: opt -passes=poolalloc<all>
@arena = internal global [64 x i8] zeroinitializer

define ptr @malloc(i64 %size) {
  ret ptr @arena
}

define void @use() {
  %object = call ptr @malloc(i64 8)
  ret void
}
