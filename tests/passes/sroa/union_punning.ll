; RUN: opt -passes=sroa
; Accesses of different types and sizes to one union must all see the same little-endian bytes.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%Union = type { double }

@input = global double 1.5

define i64 @rewrite(double %x, i8 %patch) noinline {
  %u = alloca %Union
  store double %x, ptr %u
  %upper = getelementptr i8, ptr %u, i64 4
  %as_float = load float, ptr %upper
  %negated = fneg float %as_float
  store float %negated, ptr %upper
  %byte3 = getelementptr i8, ptr %u, i64 3
  store i8 %patch, ptr %byte3
  %straddling = load i32, ptr %byte3, align 1
  %short = trunc i32 %straddling to i16
  store i16 %short, ptr %u
  %bits = load i64, ptr %u
  ret i64 %bits
}

define i32 @main() {
  %x = load volatile double, ptr @input
  %r = call i64 @rewrite(double %x, i8 90)
  %bad = icmp ne i64 %r, -4613937816731123622
  %status = zext i1 %bad to i32
  ret i32 %status
}
