; int printf(const char *format, ...);
;
; int clamp(int x) {
;   int limit = 16 * 16 - 1;
;   int checked = 1;
;   if (checked && x > limit)
;     x = limit;
;   return x * 4;
; }
;
; int main(void) {
;   printf("%d %d\n", clamp(10), clamp(1000));
; }

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@.str = private unnamed_addr constant [7 x i8] c"%d %d\0A\00", align 1

define i32 @clamp(i32 %x) {
entry:
  %x.addr = alloca i32, align 4
  %limit = alloca i32, align 4
  %checked = alloca i32, align 4
  store i32 %x, ptr %x.addr, align 4
  store i32 255, ptr %limit, align 4
  store i32 1, ptr %checked, align 4
  %0 = load i32, ptr %checked, align 4
  %tobool = icmp ne i32 %0, 0
  br i1 %tobool, label %land.lhs.true, label %if.end

land.lhs.true:
  %1 = load i32, ptr %x.addr, align 4
  %2 = load i32, ptr %limit, align 4
  %cmp = icmp sgt i32 %1, %2
  br i1 %cmp, label %if.then, label %if.end

if.then:
  %3 = load i32, ptr %limit, align 4
  store i32 %3, ptr %x.addr, align 4
  br label %if.end

if.end:
  %4 = load i32, ptr %x.addr, align 4
  %mul = mul nsw i32 %4, 4
  ret i32 %mul
}

define i32 @main() {
entry:
  %call = call i32 @clamp(i32 10)
  %call1 = call i32 @clamp(i32 1000)
  %call2 = call i32 (ptr, ...) @printf(ptr @.str, i32 %call, i32 %call1)
  ret i32 0
}

declare i32 @printf(ptr, ...)
