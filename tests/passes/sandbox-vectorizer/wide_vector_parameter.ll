; RUN: opt -passes=sandbox-vectorizer
; With AVX, @last would look for %v in another register than @main puts it in.
target triple = "x86_64-pc-linux-gnu"
@a = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@b = global [4 x i32] zeroinitializer

define i32 @last(<8 x float> %v) noinline {
  %x = load i32, ptr @a
  %y = load i32, ptr getelementptr (i32, ptr @a, i64 1)
  %z = load i32, ptr getelementptr (i32, ptr @a, i64 2)
  %w = load i32, ptr getelementptr (i32, ptr @a, i64 3)
  store i32 %x, ptr @b
  store i32 %y, ptr getelementptr (i32, ptr @b, i64 1)
  store i32 %z, ptr getelementptr (i32, ptr @b, i64 2)
  store i32 %w, ptr getelementptr (i32, ptr @b, i64 3)
  %e = extractelement <8 x float> %v, i32 7
  %r = fptosi float %e to i32
  ret i32 %r
}

define i32 @main() {
  %r = call i32 @last(<8 x float> <float 0.0, float 1.0, float 2.0, float 3.0, float 4.0, float 5.0, float 6.0, float 7.0>)
  %bad = icmp ne i32 %r, 7
  %s = zext i1 %bad to i32
  ret i32 %s
}
