; int printf(const char *format, ...);
;
; int scale(int x) {
;   int level = 2;
;   int verbose = level > 3;
;   int unused = x * x;
;   if (verbose)
;     printf("scaling %d\n", x);
;   if (level == 2)
;     x = x + x;
;   else
;     x = x / level;
;   return x;
; }
;
; int main(void) {
;   printf("%d\n", scale(21));
; }

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@.str = private unnamed_addr constant [12 x i8] c"scaling %d\0A\00", align 1
@.str.1 = private unnamed_addr constant [4 x i8] c"%d\0A\00", align 1

define i32 @scale(i32 %x) {
entry:
  %x.addr = alloca i32, align 4
  %level = alloca i32, align 4
  %verbose = alloca i32, align 4
  %unused = alloca i32, align 4
  store i32 %x, ptr %x.addr, align 4
  store i32 2, ptr %level, align 4
  %0 = load i32, ptr %level, align 4
  %cmp = icmp sgt i32 %0, 3
  %conv = zext i1 %cmp to i32
  store i32 %conv, ptr %verbose, align 4
  %1 = load i32, ptr %x.addr, align 4
  %2 = load i32, ptr %x.addr, align 4
  %mul = mul nsw i32 %1, %2
  store i32 %mul, ptr %unused, align 4
  %3 = load i32, ptr %verbose, align 4
  %tobool = icmp ne i32 %3, 0
  br i1 %tobool, label %if.then, label %if.end

if.then:
  %4 = load i32, ptr %x.addr, align 4
  %call = call i32 (ptr, ...) @printf(ptr @.str, i32 %4)
  br label %if.end

if.end:
  %5 = load i32, ptr %level, align 4
  %cmp1 = icmp eq i32 %5, 2
  br i1 %cmp1, label %if.then3, label %if.else

if.then3:
  %6 = load i32, ptr %x.addr, align 4
  %7 = load i32, ptr %x.addr, align 4
  %add = add nsw i32 %6, %7
  store i32 %add, ptr %x.addr, align 4
  br label %if.end4

if.else:
  %8 = load i32, ptr %x.addr, align 4
  %9 = load i32, ptr %level, align 4
  %div = sdiv i32 %8, %9
  store i32 %div, ptr %x.addr, align 4
  br label %if.end4

if.end4:
  %10 = load i32, ptr %x.addr, align 4
  ret i32 %10
}

declare i32 @printf(ptr, ...)

define i32 @main() {
entry:
  %call = call i32 @scale(i32 21)
  %call1 = call i32 (ptr, ...) @printf(ptr @.str.1, i32 %call)
  ret i32 0
}
