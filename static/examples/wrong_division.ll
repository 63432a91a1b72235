; int printf(const char *, ...);
;
; int pay_out(int people, int prize, int fee) {
;   int paid = 0;
;   for (int i = 0; i < people; i++) {
;     paid += fee * 2;
;     paid += prize / people;
;     paid -= fee / 4;
;   }
;   return paid;
; }
;
; int main(void) {
;   printf("three winners: %d\n", pay_out(3, 100, 8));
;   printf("no winner: %d\n", pay_out(0, 100, 8));
;   return 0;
; }

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@.str = private unnamed_addr constant [19 x i8] c"three winners: %d\0A\00", align 1
@.str.1 = private unnamed_addr constant [15 x i8] c"no winner: %d\0A\00", align 1

define i32 @pay_out(i32 %people, i32 %prize, i32 %fee) {
entry:
  %people.addr = alloca i32, align 4
  %prize.addr = alloca i32, align 4
  %fee.addr = alloca i32, align 4
  %paid = alloca i32, align 4
  %i = alloca i32, align 4
  store i32 %people, ptr %people.addr, align 4
  store i32 %prize, ptr %prize.addr, align 4
  store i32 %fee, ptr %fee.addr, align 4
  store i32 0, ptr %paid, align 4
  store i32 0, ptr %i, align 4
  br label %for.cond

for.cond:
  %0 = load i32, ptr %i, align 4
  %1 = load i32, ptr %people.addr, align 4
  %cmp = icmp slt i32 %0, %1
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %2 = load i32, ptr %fee.addr, align 4
  %mul = mul nsw i32 %2, 2
  %3 = load i32, ptr %paid, align 4
  %add = add nsw i32 %3, %mul
  store i32 %add, ptr %paid, align 4
  %4 = load i32, ptr %prize.addr, align 4
  %5 = load i32, ptr %people.addr, align 4
  %div = sdiv i32 %4, %5
  %6 = load i32, ptr %paid, align 4
  %add1 = add nsw i32 %6, %div
  store i32 %add1, ptr %paid, align 4
  %7 = load i32, ptr %fee.addr, align 4
  %div2 = sdiv i32 %7, 4
  %8 = load i32, ptr %paid, align 4
  %sub = sub nsw i32 %8, %div2
  store i32 %sub, ptr %paid, align 4
  br label %for.inc

for.inc:
  %9 = load i32, ptr %i, align 4
  %inc = add nsw i32 %9, 1
  store i32 %inc, ptr %i, align 4
  br label %for.cond

for.end:
  %10 = load i32, ptr %paid, align 4
  ret i32 %10
}

define i32 @main() {
entry:
  %retval = alloca i32, align 4
  store i32 0, ptr %retval, align 4
  %call = call i32 @pay_out(i32 3, i32 100, i32 8)
  %call1 = call i32 (ptr, ...) @printf(ptr @.str, i32 %call)
  %call2 = call i32 @pay_out(i32 0, i32 100, i32 8)
  %call3 = call i32 (ptr, ...) @printf(ptr @.str.1, i32 %call2)
  ret i32 0
}

declare i32 @printf(ptr, ...)
