; RUN: opt -passes=loop-unroll
; A lifetime marker cannot name a phi of copies of a slot.
target triple = "x86_64-pc-linux-gnu"
@n = global i32 3
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)

define i32 @main() {
e:
  %n = load volatile i32, ptr @n
  br label %h
h:
  %i = phi i32 [0, %e], [%j, %b]
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  %d = icmp eq i32 %i, %n
  br i1 %d, label %x, label %b
b:
  store volatile i32 %i, ptr %a
  %j = add i32 %i, 1
  %c = icmp slt i32 %j, 2
  br i1 %c, label %h, label %x
x:
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i32 0
}
