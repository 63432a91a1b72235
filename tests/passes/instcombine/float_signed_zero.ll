; RUN: opt -passes=instcombine
; Without nsz, 0.0 and -0.0 are different constants and x+0.0, 0.0-x and x*0.0 must each give the zero of the right sign.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@minus_zero = global double -0.0
@plus_zero = global double 0.0
@result = global [5 x double] zeroinitializer
@expected = constant [5 x double] [double 0.0, double -0.0, double 0.0, double -0.0, double -0.0]

declare i32 @memcmp(ptr, ptr, i64)

define void @zeros(ptr %out, double %minus, double %plus, i1 %c) noinline {
entry:
  %a = fadd double %minus, 0.0
  %b = fadd double %minus, -0.0
  %d = fsub double 0.0, %plus
  %e = fmul double %minus, 0.0
  br i1 %c, label %negative, label %join
negative:
  br label %join
join:
  %f = phi double [ 0.0, %entry ], [ -0.0, %negative ]
  %out1 = getelementptr double, ptr %out, i64 1
  %out2 = getelementptr double, ptr %out, i64 2
  %out3 = getelementptr double, ptr %out, i64 3
  %out4 = getelementptr double, ptr %out, i64 4
  store double %a, ptr %out
  store double %b, ptr %out1
  store double %d, ptr %out2
  store double %e, ptr %out3
  store double %f, ptr %out4
  ret void
}

define i32 @main() {
  %minus = load volatile double, ptr @minus_zero
  %plus = load volatile double, ptr @plus_zero
  call void @zeros(ptr @result, double %minus, double %plus, i1 true)
  %r = call i32 @memcmp(ptr @result, ptr @expected, i64 40)
  %bad = icmp ne i32 %r, 0
  %status = zext i1 %bad to i32
  ret i32 %status
}
