; int printf(const char *format, ...);
;
; unsigned collatz(unsigned n) {
;   unsigned steps = 0;
;   while (n != 1) {
;     if (n % 2 == 0)
;       n = n / 2;
;     else
;       n = 3 * n + 1;
;     steps++;
;   }
;   return steps;
; }
;
; int main(void) {
;   printf("%u steps\n", collatz(27));
; }

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@.str = private unnamed_addr constant [10 x i8] c"%u steps\0A\00", align 1

define i32 @collatz(i32 %n) {
entry:
  %n.addr = alloca i32, align 4
  %steps = alloca i32, align 4
  store i32 %n, ptr %n.addr, align 4
  store i32 0, ptr %steps, align 4
  br label %while.cond

while.cond:
  %0 = load i32, ptr %n.addr, align 4
  %cmp = icmp ne i32 %0, 1
  br i1 %cmp, label %while.body, label %while.end

while.body:
  %1 = load i32, ptr %n.addr, align 4
  %rem = urem i32 %1, 2
  %cmp1 = icmp eq i32 %rem, 0
  br i1 %cmp1, label %if.then, label %if.else

if.then:
  %2 = load i32, ptr %n.addr, align 4
  %div = udiv i32 %2, 2
  store i32 %div, ptr %n.addr, align 4
  br label %if.end

if.else:
  %3 = load i32, ptr %n.addr, align 4
  %mul = mul i32 3, %3
  %add = add i32 %mul, 1
  store i32 %add, ptr %n.addr, align 4
  br label %if.end

if.end:
  %4 = load i32, ptr %steps, align 4
  %inc = add i32 %4, 1
  store i32 %inc, ptr %steps, align 4
  br label %while.cond

while.end:
  %5 = load i32, ptr %steps, align 4
  ret i32 %5
}

define i32 @main() {
entry:
  %call = call i32 @collatz(i32 27)
  %call1 = call i32 (ptr, ...) @printf(ptr @.str, i32 %call)
  ret i32 0
}

declare i32 @printf(ptr, ...)
