; int printf(const char *, ...);
;
; int smaller(int a, int b) { return a < b ? a : b; }
;
; int larger(int a, int b) { return a > b ? a : b; }
;
; int main(void) {
;   printf("smaller of 4 and 4: %d\n", smaller(4, 4));
;   printf("larger of 3 and 8: %d\n", larger(3, 8));
;   return 0;
; }

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@.str = private unnamed_addr constant [24 x i8] c"smaller of 4 and 4: %d\0A\00", align 1
@.str.1 = private unnamed_addr constant [23 x i8] c"larger of 3 and 8: %d\0A\00", align 1

define i32 @smaller(i32 %a, i32 %b) {
entry:
  %a.addr = alloca i32, align 4
  %b.addr = alloca i32, align 4
  store i32 %a, ptr %a.addr, align 4
  store i32 %b, ptr %b.addr, align 4
  %0 = load i32, ptr %a.addr, align 4
  %1 = load i32, ptr %b.addr, align 4
  %cmp = icmp slt i32 %0, %1
  br i1 %cmp, label %cond.true, label %cond.false

cond.true:
  %2 = load i32, ptr %a.addr, align 4
  br label %cond.end

cond.false:
  %3 = load i32, ptr %b.addr, align 4
  br label %cond.end

cond.end:
  %cond = phi i32 [ %2, %cond.true ], [ %3, %cond.false ]
  ret i32 %cond
}

define i32 @larger(i32 %a, i32 %b) {
entry:
  %a.addr = alloca i32, align 4
  %b.addr = alloca i32, align 4
  store i32 %a, ptr %a.addr, align 4
  store i32 %b, ptr %b.addr, align 4
  %0 = load i32, ptr %a.addr, align 4
  %1 = load i32, ptr %b.addr, align 4
  %cmp = icmp sgt i32 %0, %1
  br i1 %cmp, label %cond.true, label %cond.false

cond.true:
  %2 = load i32, ptr %a.addr, align 4
  br label %cond.end

cond.false:
  %3 = load i32, ptr %b.addr, align 4
  br label %cond.end

cond.end:
  %cond = phi i32 [ %2, %cond.true ], [ %3, %cond.false ]
  ret i32 %cond
}

define i32 @main() {
entry:
  %retval = alloca i32, align 4
  store i32 0, ptr %retval, align 4
  %call = call i32 @smaller(i32 4, i32 4)
  %call1 = call i32 (ptr, ...) @printf(ptr @.str, i32 %call)
  %call2 = call i32 @larger(i32 3, i32 8)
  %call3 = call i32 (ptr, ...) @printf(ptr @.str.1, i32 %call2)
  ret i32 0
}

declare i32 @printf(ptr, ...)
