; RUN: opt -passes=loop-rotate
; A lifetime marker cannot name a phi of two copies of %a.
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
  %c = icmp slt i32 %i, %n
  br i1 %c, label %b, label %x
b:
  call void @llvm.lifetime.start.p0(ptr %a)
  store volatile i32 %i, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  %j = add i32 %i, 1
  br label %h
x:
  ret i32 0
}
