; int printf(const char *format, ...);
;
; unsigned gcd(unsigned a, unsigned b) {
;   while (b != 0) {
;     unsigned rest = a % b;
;     a = b;
;     b = rest;
;   }
;   return a;
; }
;
; int main(void) {
;   printf("%u\n", gcd(1071, 462));
; }

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@.str = private unnamed_addr constant [4 x i8] c"%u\0A\00", align 1

define i32 @gcd(i32 %a, i32 %b) {
entry:
  %a.addr = alloca i32, align 4
  %b.addr = alloca i32, align 4
  %rest = alloca i32, align 4
  store i32 %a, ptr %a.addr, align 4
  store i32 %b, ptr %b.addr, align 4
  br label %while.cond

while.cond:
  %0 = load i32, ptr %b.addr, align 4
  %cmp = icmp ne i32 %0, 0
  br i1 %cmp, label %while.body, label %while.end

while.body:
  %1 = load i32, ptr %a.addr, align 4
  %2 = load i32, ptr %b.addr, align 4
  %rem = urem i32 %1, %2
  store i32 %rem, ptr %rest, align 4
  %3 = load i32, ptr %b.addr, align 4
  store i32 %3, ptr %a.addr, align 4
  %4 = load i32, ptr %rest, align 4
  store i32 %4, ptr %b.addr, align 4
  br label %while.cond

while.end:
  %5 = load i32, ptr %a.addr, align 4
  ret i32 %5
}

define i32 @main() {
entry:
  %call = call i32 @gcd(i32 1071, i32 462)
  %call1 = call i32 (ptr, ...) @printf(ptr @.str, i32 %call)
  ret i32 0
}

declare i32 @printf(ptr, ...)
