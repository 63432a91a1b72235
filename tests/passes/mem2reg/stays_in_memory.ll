; RUN: opt -passes=mem2reg
; Each slot has a different reason to stay.
@saved = global ptr null

declare void @fill(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define i64 @obstacles(i64 %i) {
entry:
  %passed = alloca i32
  %stored = alloca i32
  %device = alloca i32
  %punned = alloca float
  %pair = alloca { i32, i32 }
  %array = alloca [4 x i32]
  %cleared = alloca i64
  %run = alloca i32, i64 %i
  %measured = alloca i32
  call void @fill(ptr %passed)
  store ptr %stored, ptr @saved
  store volatile i32 1, ptr %device
  store i32 1, ptr %punned
  %second = getelementptr { i32, i32 }, ptr %pair, i32 0, i32 1
  store i32 1, ptr %second
  %element = getelementptr [4 x i32], ptr %array, i64 0, i64 %i
  store i32 1, ptr %element
  call void @llvm.memset.p0.i64(ptr %cleared, i8 0, i64 8, i1 false)
  br label %later
later:
  %late = alloca i32
  %address = ptrtoint ptr %measured to i64
  ret i64 %address
}
