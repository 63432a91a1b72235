; RUN: opt -passes=instcombine
%point = type { i32, [4 x i32] }

@format = private constant [4 x i8] c"%s\0A\00"
@word = private constant [6 x i8] c"hello\00"

declare i32 @printf(ptr, ...)
declare i64 @strlen(ptr)
declare void @opaque()
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define i32 @field(ptr %points, i64 %i, i64 %j, i32 %x) {
  %point = getelementptr inbounds %point, ptr %points, i64 %i
  %array = getelementptr inbounds %point, ptr %point, i32 0, i32 1
  %element = getelementptr inbounds [4 x i32], ptr %array, i64 0, i64 %j
  store i32 %x, ptr %element
  %same = load i32, ptr %element
  call void @opaque()
  %changed = load i32, ptr %element
  %r = sub i32 %changed, %same
  ret i32 %r
}

define i64 @bits(double %d) {
  %from = alloca double
  %to = alloca i64
  store double %d, ptr %from
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr align 8 %from, i64 8, i1 false)
  %r = load i64, ptr %to
  ret i64 %r
}

define i64 @library() {
  %printed = call i32 (ptr, ...) @printf(ptr @format, ptr @word)
  %known = call i64 @strlen(ptr @word)
  %forbidden = call i64 @strlen(ptr @word) nobuiltin
  %r = add i64 %known, %forbidden
  ret i64 %r
}
