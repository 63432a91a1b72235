; RUN: opt -passes=simplifycfg
; The promise about the argument holds only where the call stands.
target triple = "x86_64-pc-linux-gnu"
@n = global i32 -5
declare i32 @llvm.abs.i32(i32, i1)

define i32 @sp(ptr %p) speculatable memory(none) nounwind willreturn {
  ret i32 1
}

define i32 @main() {
e:
  %n = load volatile i32, ptr @n
  %c = icmp sgt i32 %n, 0
  br i1 %c, label %t, label %j
t:
  %v = call i32 @sp(ptr dereferenceable(4) null)
  br label %j
j:
  %p = phi i32 [%v, %t], [0, %e]
  ret i32 %p
}
