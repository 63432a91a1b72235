; #include <stdio.h>
;
; struct account { long balance, fees, moves; };
; static long total_moves;
;
; void deposit(struct account *a, long amount) {
;   a->balance += amount;
;   a->fees += 200;
;   a->moves += 1;
;   total_moves += 1;
; }
;
; void withdraw(struct account *a, long amount) {
;   a->balance -= amount;
;   a->fees += 350;
;   a->moves += 1;
;   total_moves += 1;
; }
;
; void add_interest(struct account *a) {
;   a->balance += a->balance >> 6;
;   a->fees += 500;
;   a->moves += 1;
;   total_moves += 1;
; }
;
; void report(struct account *a) {
;   printf("%ld after %ld moves\n", a->balance - a->fees, a->moves);
;   withdraw(a, 1000);
;   printf("%ld after %ld moves\n", a->balance - a->fees, a->moves);
;   add_interest(a);
;   printf("%ld after %ld moves\n", a->balance - a->fees, a->moves);
; }
;
; int main(void) {
;   struct account savings = {0, 0, 0};
;   for (int day = 0; day < 2000; day++)
;     deposit(&savings, 900);
;   for (int month = 0; month < 12; month++)
;     report(&savings);
;   return 0;
; }

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.account = type { i64, i64, i64 }

@total_moves = internal global i64 0, align 8
@.str = private unnamed_addr constant [21 x i8] c"%ld after %ld moves\0A\00", align 1

define void @deposit(ptr %a, i64 %amount) {
entry:
  %a.addr = alloca ptr, align 8
  %amount.addr = alloca i64, align 8
  store ptr %a, ptr %a.addr, align 8
  store i64 %amount, ptr %amount.addr, align 8
  %0 = load i64, ptr %amount.addr, align 8
  %1 = load ptr, ptr %a.addr, align 8
  %balance = getelementptr inbounds %struct.account, ptr %1, i32 0, i32 0
  %2 = load i64, ptr %balance, align 8
  %add = add nsw i64 %2, %0
  store i64 %add, ptr %balance, align 8
  %3 = load ptr, ptr %a.addr, align 8
  %fees = getelementptr inbounds %struct.account, ptr %3, i32 0, i32 1
  %4 = load i64, ptr %fees, align 8
  %add1 = add nsw i64 %4, 200
  store i64 %add1, ptr %fees, align 8
  %5 = load ptr, ptr %a.addr, align 8
  %moves = getelementptr inbounds %struct.account, ptr %5, i32 0, i32 2
  %6 = load i64, ptr %moves, align 8
  %add2 = add nsw i64 %6, 1
  store i64 %add2, ptr %moves, align 8
  %7 = load i64, ptr @total_moves, align 8
  %add3 = add nsw i64 %7, 1
  store i64 %add3, ptr @total_moves, align 8
  ret void
}

define void @withdraw(ptr %a, i64 %amount) {
entry:
  %a.addr = alloca ptr, align 8
  %amount.addr = alloca i64, align 8
  store ptr %a, ptr %a.addr, align 8
  store i64 %amount, ptr %amount.addr, align 8
  %0 = load i64, ptr %amount.addr, align 8
  %1 = load ptr, ptr %a.addr, align 8
  %balance = getelementptr inbounds %struct.account, ptr %1, i32 0, i32 0
  %2 = load i64, ptr %balance, align 8
  %sub = sub nsw i64 %2, %0
  store i64 %sub, ptr %balance, align 8
  %3 = load ptr, ptr %a.addr, align 8
  %fees = getelementptr inbounds %struct.account, ptr %3, i32 0, i32 1
  %4 = load i64, ptr %fees, align 8
  %add = add nsw i64 %4, 350
  store i64 %add, ptr %fees, align 8
  %5 = load ptr, ptr %a.addr, align 8
  %moves = getelementptr inbounds %struct.account, ptr %5, i32 0, i32 2
  %6 = load i64, ptr %moves, align 8
  %add1 = add nsw i64 %6, 1
  store i64 %add1, ptr %moves, align 8
  %7 = load i64, ptr @total_moves, align 8
  %add2 = add nsw i64 %7, 1
  store i64 %add2, ptr @total_moves, align 8
  ret void
}

define void @add_interest(ptr %a) {
entry:
  %a.addr = alloca ptr, align 8
  store ptr %a, ptr %a.addr, align 8
  %0 = load ptr, ptr %a.addr, align 8
  %balance = getelementptr inbounds %struct.account, ptr %0, i32 0, i32 0
  %1 = load i64, ptr %balance, align 8
  %shr = ashr i64 %1, 6
  %2 = load ptr, ptr %a.addr, align 8
  %balance1 = getelementptr inbounds %struct.account, ptr %2, i32 0, i32 0
  %3 = load i64, ptr %balance1, align 8
  %add = add nsw i64 %3, %shr
  store i64 %add, ptr %balance1, align 8
  %4 = load ptr, ptr %a.addr, align 8
  %fees = getelementptr inbounds %struct.account, ptr %4, i32 0, i32 1
  %5 = load i64, ptr %fees, align 8
  %add2 = add nsw i64 %5, 500
  store i64 %add2, ptr %fees, align 8
  %6 = load ptr, ptr %a.addr, align 8
  %moves = getelementptr inbounds %struct.account, ptr %6, i32 0, i32 2
  %7 = load i64, ptr %moves, align 8
  %add3 = add nsw i64 %7, 1
  store i64 %add3, ptr %moves, align 8
  %8 = load i64, ptr @total_moves, align 8
  %add4 = add nsw i64 %8, 1
  store i64 %add4, ptr @total_moves, align 8
  ret void
}

define void @report(ptr %a) {
entry:
  %a.addr = alloca ptr, align 8
  store ptr %a, ptr %a.addr, align 8
  %0 = load ptr, ptr %a.addr, align 8
  %balance = getelementptr inbounds %struct.account, ptr %0, i32 0, i32 0
  %1 = load i64, ptr %balance, align 8
  %2 = load ptr, ptr %a.addr, align 8
  %fees = getelementptr inbounds %struct.account, ptr %2, i32 0, i32 1
  %3 = load i64, ptr %fees, align 8
  %sub = sub nsw i64 %1, %3
  %4 = load ptr, ptr %a.addr, align 8
  %moves = getelementptr inbounds %struct.account, ptr %4, i32 0, i32 2
  %5 = load i64, ptr %moves, align 8
  %call = call i32 (ptr, ...) @printf(ptr @.str, i64 %sub, i64 %5)
  %6 = load ptr, ptr %a.addr, align 8
  call void @withdraw(ptr %6, i64 1000)
  %7 = load ptr, ptr %a.addr, align 8
  %balance1 = getelementptr inbounds %struct.account, ptr %7, i32 0, i32 0
  %8 = load i64, ptr %balance1, align 8
  %9 = load ptr, ptr %a.addr, align 8
  %fees2 = getelementptr inbounds %struct.account, ptr %9, i32 0, i32 1
  %10 = load i64, ptr %fees2, align 8
  %sub3 = sub nsw i64 %8, %10
  %11 = load ptr, ptr %a.addr, align 8
  %moves4 = getelementptr inbounds %struct.account, ptr %11, i32 0, i32 2
  %12 = load i64, ptr %moves4, align 8
  %call5 = call i32 (ptr, ...) @printf(ptr @.str, i64 %sub3, i64 %12)
  %13 = load ptr, ptr %a.addr, align 8
  call void @add_interest(ptr %13)
  %14 = load ptr, ptr %a.addr, align 8
  %balance6 = getelementptr inbounds %struct.account, ptr %14, i32 0, i32 0
  %15 = load i64, ptr %balance6, align 8
  %16 = load ptr, ptr %a.addr, align 8
  %fees7 = getelementptr inbounds %struct.account, ptr %16, i32 0, i32 1
  %17 = load i64, ptr %fees7, align 8
  %sub8 = sub nsw i64 %15, %17
  %18 = load ptr, ptr %a.addr, align 8
  %moves9 = getelementptr inbounds %struct.account, ptr %18, i32 0, i32 2
  %19 = load i64, ptr %moves9, align 8
  %call10 = call i32 (ptr, ...) @printf(ptr @.str, i64 %sub8, i64 %19)
  ret void
}

declare i32 @printf(ptr, ...)

define i32 @main() {
entry:
  %retval = alloca i32, align 4
  %savings = alloca %struct.account, align 8
  %day = alloca i32, align 4
  %month = alloca i32, align 4
  store i32 0, ptr %retval, align 4
  call void @llvm.memset.p0.i64(ptr align 8 %savings, i8 0, i64 24, i1 false)
  store i32 0, ptr %day, align 4
  br label %for.cond

for.cond:
  %0 = load i32, ptr %day, align 4
  %cmp = icmp slt i32 %0, 2000
  br i1 %cmp, label %for.body, label %for.end

for.body:
  call void @deposit(ptr %savings, i64 900)
  br label %for.inc

for.inc:
  %1 = load i32, ptr %day, align 4
  %inc = add nsw i32 %1, 1
  store i32 %inc, ptr %day, align 4
  br label %for.cond

for.end:
  store i32 0, ptr %month, align 4
  br label %for.cond1

for.cond1:
  %2 = load i32, ptr %month, align 4
  %cmp2 = icmp slt i32 %2, 12
  br i1 %cmp2, label %for.body3, label %for.end6

for.body3:
  call void @report(ptr %savings)
  br label %for.inc4

for.inc4:
  %3 = load i32, ptr %month, align 4
  %inc5 = add nsw i32 %3, 1
  store i32 %inc5, ptr %month, align 4
  br label %for.cond1

for.end6:
  ret i32 0
}

declare void @llvm.memset.p0.i64(ptr nocapture writeonly, i8, i64, i1 immarg)
