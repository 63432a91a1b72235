; int printf(const char *format, ...);
;
; unsigned bucket(unsigned key, unsigned salt) {
;   unsigned size = 4 * 16;
;   unsigned mixed = (key + 0) * 1 + (salt - salt);
;   unsigned row = mixed / size;
;   unsigned column = mixed % size;
;   return (row * 2) ^ (column | 0);
; }
;
; int main(void) {
;   printf("%u\n", bucket(1000, 7));
; }

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@.str = private unnamed_addr constant [4 x i8] c"%u\0A\00", align 1

define i32 @bucket(i32 %key, i32 %salt) {
entry:
  %key.addr = alloca i32, align 4
  %salt.addr = alloca i32, align 4
  %size = alloca i32, align 4
  %mixed = alloca i32, align 4
  %row = alloca i32, align 4
  %column = alloca i32, align 4
  store i32 %key, ptr %key.addr, align 4
  store i32 %salt, ptr %salt.addr, align 4
  store i32 64, ptr %size, align 4
  %0 = load i32, ptr %key.addr, align 4
  %add = add i32 %0, 0
  %mul = mul i32 %add, 1
  %1 = load i32, ptr %salt.addr, align 4
  %2 = load i32, ptr %salt.addr, align 4
  %sub = sub i32 %1, %2
  %add1 = add i32 %mul, %sub
  store i32 %add1, ptr %mixed, align 4
  %3 = load i32, ptr %mixed, align 4
  %4 = load i32, ptr %size, align 4
  %div = udiv i32 %3, %4
  store i32 %div, ptr %row, align 4
  %5 = load i32, ptr %mixed, align 4
  %6 = load i32, ptr %size, align 4
  %rem = urem i32 %5, %6
  store i32 %rem, ptr %column, align 4
  %7 = load i32, ptr %row, align 4
  %mul2 = mul i32 %7, 2
  %8 = load i32, ptr %column, align 4
  %or = or i32 %8, 0
  %xor = xor i32 %mul2, %or
  ret i32 %xor
}

define i32 @main() {
entry:
  %call = call i32 @bucket(i32 1000, i32 7)
  %call1 = call i32 (ptr, ...) @printf(ptr @.str, i32 %call)
  ret i32 0
}

declare i32 @printf(ptr, ...)
