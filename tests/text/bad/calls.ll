declare i32 @printf(ptr, ...)
declare i32 @llvm.smax.i32(i32, i32)
declare i32 @llvm.abs.i32(i32, i1)
declare i64 @llvm.ctpop.i32(i32)
declare void @llvm.lifetime.start.p0(ptr)
declare void @odd(i32 nonnull)
declare void @stamped() optnone

define void @f(i32 %x, i1 %flag, ptr %p) {
  call i32 (ptr, ...) @printf()
  call i32 (ptr, ...) @printf(i32 %x)
  call i32 @llvm.smax.i32(i32 %x)
  call i32 @llvm.abs.i32(i32 %x, i1 %flag)
  call i64 @llvm.ctpop.i32(i32 %x)
  call void @llvm.lifetime.start.p0(ptr %p)
  store ptr @llvm.smax.i32, ptr %p
  musttail call void @f(i32 %x, i1 %flag, ptr %p)
  unreachable
}
