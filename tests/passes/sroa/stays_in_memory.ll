; RUN: opt -passes=sroa
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)

define i1 @obstacles(i64 %i, ptr %p) {
  %indexed = alloca [4 x i32]
  %overrun = alloca i32
  %some = alloca [8 x i8]
  %shifted = alloca [8 x i8]
  %relayed = alloca [64 x i8]
  %bit = alloca i8
  %element = getelementptr i32, ptr %indexed, i64 %i
  store i32 0, ptr %element
  store i64 0, ptr %overrun
  call void @llvm.memmove.p0.p0.i64(ptr %some, ptr %p, i64 %i, i1 false)
  %second = getelementptr i8, ptr %shifted, i64 1
  call void @llvm.memmove.p0.p0.i64(ptr %second, ptr %shifted, i64 7, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr %relayed, ptr %p, i64 64, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %relayed, i64 64, i1 false)
  store i8 1, ptr %bit
  %flag = load i1, ptr %bit
  ret i1 %flag
}
