; int printf(const char *format, ...);
;
; void read_number(int *into);
;
; int average(int count) {
;   int total = 0;
;   int number;
;   for (int i = 0; i < count; i++) {
;     read_number(&number);
;     total += number;
;   }
;   return total / count;
; }
;
; void read_number(int *into) {
;   static int last;
;   *into = last += 10;
; }
;
; int main(void) {
;   printf("%d\n", average(5));
; }

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@read_number.last = internal global i32 0, align 4
@.str = private unnamed_addr constant [4 x i8] c"%d\0A\00", align 1

define i32 @average(i32 %count) {
entry:
  %count.addr = alloca i32, align 4
  %total = alloca i32, align 4
  %number = alloca i32, align 4
  %i = alloca i32, align 4
  store i32 %count, ptr %count.addr, align 4
  store i32 0, ptr %total, align 4
  store i32 0, ptr %i, align 4
  br label %for.cond

for.cond:
  %0 = load i32, ptr %i, align 4
  %1 = load i32, ptr %count.addr, align 4
  %cmp = icmp slt i32 %0, %1
  br i1 %cmp, label %for.body, label %for.end

for.body:
  call void @read_number(ptr %number)
  %2 = load i32, ptr %number, align 4
  %3 = load i32, ptr %total, align 4
  %add = add nsw i32 %3, %2
  store i32 %add, ptr %total, align 4
  br label %for.inc

for.inc:
  %4 = load i32, ptr %i, align 4
  %inc = add nsw i32 %4, 1
  store i32 %inc, ptr %i, align 4
  br label %for.cond

for.end:
  %5 = load i32, ptr %total, align 4
  %6 = load i32, ptr %count.addr, align 4
  %div = sdiv i32 %5, %6
  ret i32 %div
}

define void @read_number(ptr %into) {
entry:
  %into.addr = alloca ptr, align 8
  store ptr %into, ptr %into.addr, align 8
  %0 = load i32, ptr @read_number.last, align 4
  %add = add nsw i32 %0, 10
  store i32 %add, ptr @read_number.last, align 4
  %1 = load ptr, ptr %into.addr, align 8
  store i32 %add, ptr %1, align 4
  ret void
}

define i32 @main() {
entry:
  %call = call i32 @average(i32 5)
  %call1 = call i32 (ptr, ...) @printf(ptr @.str, i32 %call)
  ret i32 0
}

declare i32 @printf(ptr, ...)
