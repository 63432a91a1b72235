; int printf(const char *, ...);
;
; int is_prime(int n) {
;   for (int divisor = 2; divisor * divisor <= n; divisor++)
;     if (n % divisor == 0)
;       return 0;
;   return 1;
; }
;
; int main(void) {
;   int primes = 0;
;   for (int n = 2; n < 1000; n++)
;     if (is_prime(n))
;       primes++;
;   printf("%d primes below 1000\n", primes);
;   return 0;
; }

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@.str = private unnamed_addr constant [22 x i8] c"%d primes below 1000\0A\00", align 1

define i32 @is_prime(i32 %n) {
entry:
  %retval = alloca i32, align 4
  %n.addr = alloca i32, align 4
  %divisor = alloca i32, align 4
  store i32 %n, ptr %n.addr, align 4
  store i32 2, ptr %divisor, align 4
  br label %for.cond

for.cond:
  %0 = load i32, ptr %divisor, align 4
  %1 = load i32, ptr %divisor, align 4
  %mul = mul nsw i32 %0, %1
  %2 = load i32, ptr %n.addr, align 4
  %cmp = icmp sle i32 %mul, %2
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %3 = load i32, ptr %n.addr, align 4
  %4 = load i32, ptr %divisor, align 4
  %rem = srem i32 %3, %4
  %cmp1 = icmp eq i32 %rem, 0
  br i1 %cmp1, label %if.then, label %if.end

if.then:
  store i32 0, ptr %retval, align 4
  br label %return

if.end:
  br label %for.inc

for.inc:
  %5 = load i32, ptr %divisor, align 4
  %inc = add nsw i32 %5, 1
  store i32 %inc, ptr %divisor, align 4
  br label %for.cond

for.end:
  store i32 1, ptr %retval, align 4
  br label %return

return:
  %6 = load i32, ptr %retval, align 4
  ret i32 %6
}

define i32 @main() {
entry:
  %retval = alloca i32, align 4
  %primes = alloca i32, align 4
  %n = alloca i32, align 4
  store i32 0, ptr %retval, align 4
  store i32 0, ptr %primes, align 4
  store i32 2, ptr %n, align 4
  br label %for.cond

for.cond:
  %0 = load i32, ptr %n, align 4
  %cmp = icmp slt i32 %0, 1000
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %1 = load i32, ptr %n, align 4
  %call = call i32 @is_prime(i32 %1)
  %tobool = icmp ne i32 %call, 0
  br i1 %tobool, label %if.then, label %if.end

if.then:
  %2 = load i32, ptr %primes, align 4
  %inc = add nsw i32 %2, 1
  store i32 %inc, ptr %primes, align 4
  br label %if.end

if.end:
  br label %for.inc

for.inc:
  %3 = load i32, ptr %n, align 4
  %inc1 = add nsw i32 %3, 1
  store i32 %inc1, ptr %n, align 4
  br label %for.cond

for.end:
  %4 = load i32, ptr %primes, align 4
  %call2 = call i32 (ptr, ...) @printf(ptr @.str, i32 %4)
  ret i32 0
}

declare i32 @printf(ptr, ...)
