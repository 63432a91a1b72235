; int printf(const char *format, ...);
;
; int sum(int n) {
;   int total = 0;
;   for (int i = 0; i < n; i++)
;     total += i * 8;
;   return total;
; }
;
; int main(void) {
;   printf("%d\n", sum(100));
; }

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@.str = private unnamed_addr constant [4 x i8] c"%d\0A\00", align 1

define i32 @sum(i32 %n) {
entry:
  %n.addr = alloca i32, align 4
  %total = alloca i32, align 4
  %i = alloca i32, align 4
  store i32 %n, ptr %n.addr, align 4
  store i32 0, ptr %total, align 4
  store i32 0, ptr %i, align 4
  br label %for.cond

for.cond:
  %0 = load i32, ptr %i, align 4
  %1 = load i32, ptr %n.addr, align 4
  %cmp = icmp slt i32 %0, %1
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %2 = load i32, ptr %i, align 4
  %mul = mul nsw i32 %2, 8
  %3 = load i32, ptr %total, align 4
  %add = add nsw i32 %3, %mul
  store i32 %add, ptr %total, align 4
  br label %for.inc

for.inc:
  %4 = load i32, ptr %i, align 4
  %inc = add nsw i32 %4, 1
  store i32 %inc, ptr %i, align 4
  br label %for.cond

for.end:
  %5 = load i32, ptr %total, align 4
  ret i32 %5
}

define i32 @main() {
entry:
  %call = call i32 @sum(i32 100)
  %call1 = call i32 (ptr, ...) @printf(ptr @.str, i32 %call)
  ret i32 0
}

declare i32 @printf(ptr, ...)
