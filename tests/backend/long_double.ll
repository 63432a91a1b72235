; What llc cannot compile for x86_fp80: `va_arg`, `minimum` and `maximum`.

target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

@format = constant [18 x i8] c"%Lg %Lg: %Lg %Lg\0A\00"

declare i32 @printf(ptr, ...)
declare void @llvm.va_start.p0(ptr)
declare x86_fp80 @llvm.minimum.f80(x86_fp80, x86_fp80)
declare x86_fp80 @llvm.maximum.f80(x86_fp80, x86_fp80)

; The integer between the two is on the stack, so padding follows it.
define void @show([6 x i64] %registers, ...) {
  %list = alloca [24 x i8], align 8
  call void @llvm.va_start.p0(ptr %list)
  %a = va_arg ptr %list, x86_fp80
  %between = va_arg ptr %list, i64
  %b = va_arg ptr %list, x86_fp80
  %least = call x86_fp80 @llvm.minimum.f80(x86_fp80 %a, x86_fp80 %b)
  %most = call x86_fp80 @llvm.maximum.f80(x86_fp80 %a, x86_fp80 %b)
  call i32 (ptr, ...) @printf(ptr @format, x86_fp80 %a, x86_fp80 %b, x86_fp80 %least, x86_fp80 %most)
  ret void
}

define void @pair(x86_fp80 %a, x86_fp80 %b) {
  call void ([6 x i64], ...) @show([6 x i64] zeroinitializer, x86_fp80 %a, i64 7, x86_fp80 %b)
  ret void
}

define i32 @main() {
  call void @pair(x86_fp80 0xK3FFFC000000000000000, x86_fp80 0xKC000A000000000000000)
  call void @pair(x86_fp80 0xK00000000000000000000, x86_fp80 0xK80000000000000000000)
  call void @pair(x86_fp80 0xK3FFFC000000000000000, x86_fp80 0xK7FFFC000000000000000)
  ret i32 0
}
