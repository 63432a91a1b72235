; RUN: opt -passes=instcombine

; The slot is looked at while its unused address still keeps it alive.
define void @f(i64 %i) {
  %slot = alloca [4 x i32]
  %unused = getelementptr i32, ptr %slot, i64 %i
  %written = getelementptr i32, ptr %slot, i64 1
  store i32 1, ptr %written
  ret void
}
