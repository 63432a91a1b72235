; int printf(const char *, ...);
;
; int perimeter(int a, int b, int c) { return a + b + c; }
;
; int balance(int debt, int sales, int grants) { return debt + sales + grants; }
;
; int main(void) {
;   printf("perimeter: %d\n", perimeter(3, 4, 5));
;   printf("balance: %d\n", balance(-2000000000, 1500000000, 1000000000));
;   return 0;
; }

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@.str = private unnamed_addr constant [15 x i8] c"perimeter: %d\0A\00", align 1
@.str.1 = private unnamed_addr constant [13 x i8] c"balance: %d\0A\00", align 1

define i32 @perimeter(i32 %a, i32 %b, i32 %c) {
entry:
  %a.addr = alloca i32, align 4
  %b.addr = alloca i32, align 4
  %c.addr = alloca i32, align 4
  store i32 %a, ptr %a.addr, align 4
  store i32 %b, ptr %b.addr, align 4
  store i32 %c, ptr %c.addr, align 4
  %0 = load i32, ptr %a.addr, align 4
  %1 = load i32, ptr %b.addr, align 4
  %add = add nsw i32 %0, %1
  %2 = load i32, ptr %c.addr, align 4
  %add1 = add nsw i32 %add, %2
  ret i32 %add1
}

define i32 @balance(i32 %debt, i32 %sales, i32 %grants) {
entry:
  %debt.addr = alloca i32, align 4
  %sales.addr = alloca i32, align 4
  %grants.addr = alloca i32, align 4
  store i32 %debt, ptr %debt.addr, align 4
  store i32 %sales, ptr %sales.addr, align 4
  store i32 %grants, ptr %grants.addr, align 4
  %0 = load i32, ptr %debt.addr, align 4
  %1 = load i32, ptr %sales.addr, align 4
  %add = add nsw i32 %0, %1
  %2 = load i32, ptr %grants.addr, align 4
  %add1 = add nsw i32 %add, %2
  ret i32 %add1
}

define i32 @main() {
entry:
  %retval = alloca i32, align 4
  store i32 0, ptr %retval, align 4
  %call = call i32 @perimeter(i32 3, i32 4, i32 5)
  %call1 = call i32 (ptr, ...) @printf(ptr @.str, i32 %call)
  %call2 = call i32 @balance(i32 -2000000000, i32 1500000000, i32 1000000000)
  %call3 = call i32 (ptr, ...) @printf(ptr @.str.1, i32 %call2)
  ret i32 0
}

declare i32 @printf(ptr, ...)
