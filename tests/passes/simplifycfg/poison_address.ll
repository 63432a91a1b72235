; RUN: opt -passes=simplifycfg
; The index wraps into the array, but it is poison, so the load must not run early.
target triple = "x86_64-pc-linux-gnu"
@g = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@n = global i32 0

define i32 @main() {
b:
  %n = load volatile i32, ptr @n
  %c = icmp ne i32 %n, 0
  br i1 %c, label %t, label %j
t:
  %i = add nuw i64 -1, 2
  %q = getelementptr i32, ptr @g, i64 %i
  %v = load i32, ptr %q
  br label %j
j:
  %p = phi i32 [%v, %t], [0, %b]
  ret i32 %p
}
