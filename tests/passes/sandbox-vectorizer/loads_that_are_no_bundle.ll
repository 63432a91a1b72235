; RUN: opt -passes=sandbox-vectorizer
; Loads that are no bundle of neighbours can still be read as vectors.
define void @overlapping(ptr noalias %out, ptr noalias %in) {
  %a0.at = getelementptr i32, ptr %in, i64 0
  %a0 = load i32, ptr %a0.at
  %a1.at = getelementptr i32, ptr %in, i64 1
  %a1 = load i32, ptr %a1.at
  %a2.at = getelementptr i32, ptr %in, i64 2
  %a2 = load i32, ptr %a2.at
  %a3.at = getelementptr i32, ptr %in, i64 3
  %a3 = load i32, ptr %a3.at
  %a4.at = getelementptr i32, ptr %in, i64 4
  %a4 = load i32, ptr %a4.at
  %s0 = sub i32 %a1, %a0
  %s0.at = getelementptr i32, ptr %out, i64 0
  store i32 %s0, ptr %s0.at
  %s1 = sub i32 %a2, %a1
  %s1.at = getelementptr i32, ptr %out, i64 1
  store i32 %s1, ptr %s1.at
  %s2 = sub i32 %a3, %a2
  %s2.at = getelementptr i32, ptr %out, i64 2
  store i32 %s2, ptr %s2.at
  %s3 = sub i32 %a4, %a3
  %s3.at = getelementptr i32, ptr %out, i64 3
  store i32 %s3, ptr %s3.at
  ret void
}

; The store changes the last element of the first group, so that must not be read again.
define void @overwritten(ptr noalias %out, ptr noalias %in) {
  %a0.at = getelementptr i32, ptr %in, i64 0
  %a0 = load i32, ptr %a0.at
  %a1.at = getelementptr i32, ptr %in, i64 1
  %a1 = load i32, ptr %a1.at
  %a2.at = getelementptr i32, ptr %in, i64 2
  %a2 = load i32, ptr %a2.at
  %a3.at = getelementptr i32, ptr %in, i64 3
  %a3 = load i32, ptr %a3.at
  store i32 0, ptr %a3.at
  %a4.at = getelementptr i32, ptr %in, i64 4
  %a4 = load i32, ptr %a4.at
  %s0 = sub i32 %a1, %a0
  %s0.at = getelementptr i32, ptr %out, i64 0
  store i32 %s0, ptr %s0.at
  %s1 = sub i32 %a2, %a1
  %s1.at = getelementptr i32, ptr %out, i64 1
  store i32 %s1, ptr %s1.at
  %s2 = sub i32 %a3, %a2
  %s2.at = getelementptr i32, ptr %out, i64 2
  store i32 %s2, ptr %s2.at
  %s3 = sub i32 %a4, %a3
  %s3.at = getelementptr i32, ptr %out, i64 3
  store i32 %s3, ptr %s3.at
  ret void
}

define void @pairs(ptr noalias %out, ptr noalias %in) {
  %a0.at = getelementptr i32, ptr %in, i64 0
  %a0 = load i32, ptr %a0.at
  %a1.at = getelementptr i32, ptr %in, i64 1
  %a1 = load i32, ptr %a1.at
  %a2.at = getelementptr i32, ptr %in, i64 2
  %a2 = load i32, ptr %a2.at
  %a3.at = getelementptr i32, ptr %in, i64 3
  %a3 = load i32, ptr %a3.at
  %a4.at = getelementptr i32, ptr %in, i64 4
  %a4 = load i32, ptr %a4.at
  %a5.at = getelementptr i32, ptr %in, i64 5
  %a5 = load i32, ptr %a5.at
  %a6.at = getelementptr i32, ptr %in, i64 6
  %a6 = load i32, ptr %a6.at
  %a7.at = getelementptr i32, ptr %in, i64 7
  %a7 = load i32, ptr %a7.at
  %s0 = sub i32 %a1, %a0
  %s0.at = getelementptr i32, ptr %out, i64 0
  store i32 %s0, ptr %s0.at
  %s1 = sub i32 %a3, %a2
  %s1.at = getelementptr i32, ptr %out, i64 1
  store i32 %s1, ptr %s1.at
  %s2 = sub i32 %a5, %a4
  %s2.at = getelementptr i32, ptr %out, i64 2
  store i32 %s2, ptr %s2.at
  %s3 = sub i32 %a7, %a6
  %s3.at = getelementptr i32, ptr %out, i64 3
  store i32 %s3, ptr %s3.at
  ret void
}

define void @every_other(ptr noalias %out, ptr noalias %in) {
  %a0.at = getelementptr i32, ptr %in, i64 0
  %a0 = load i32, ptr %a0.at
  %o0.at = getelementptr i32, ptr %out, i64 0
  store i32 %a0, ptr %o0.at
  %a1.at = getelementptr i32, ptr %in, i64 2
  %a1 = load i32, ptr %a1.at
  %o1.at = getelementptr i32, ptr %out, i64 1
  store i32 %a1, ptr %o1.at
  %a2.at = getelementptr i32, ptr %in, i64 4
  %a2 = load i32, ptr %a2.at
  %o2.at = getelementptr i32, ptr %out, i64 2
  store i32 %a2, ptr %o2.at
  %a3.at = getelementptr i32, ptr %in, i64 6
  %a3 = load i32, ptr %a3.at
  %o3.at = getelementptr i32, ptr %out, i64 3
  store i32 %a3, ptr %o3.at
  ret void
}

define void @zip(ptr noalias %out, ptr noalias %in, ptr noalias %other) {
  %a0.at = getelementptr i32, ptr %in, i64 0
  %a0 = load i32, ptr %a0.at
  %b0.at = getelementptr i32, ptr %other, i64 0
  %b0 = load i32, ptr %b0.at
  %p0.at = getelementptr i32, ptr %out, i64 0
  store i32 %a0, ptr %p0.at
  %q0.at = getelementptr i32, ptr %out, i64 1
  store i32 %b0, ptr %q0.at
  %a1.at = getelementptr i32, ptr %in, i64 1
  %a1 = load i32, ptr %a1.at
  %b1.at = getelementptr i32, ptr %other, i64 1
  %b1 = load i32, ptr %b1.at
  %p1.at = getelementptr i32, ptr %out, i64 2
  store i32 %a1, ptr %p1.at
  %q1.at = getelementptr i32, ptr %out, i64 3
  store i32 %b1, ptr %q1.at
  ret void
}

@squares = global [8 x i32] [i32 0, i32 1, i32 4, i32 9, i32 16, i32 25, i32 36, i32 49]
@got = global [20 x i32] zeroinitializer
@wanted = constant [20 x i32] [i32 1, i32 3, i32 5, i32 7, i32 1, i32 5, i32 9, i32 13, i32 0, i32 4, i32 16, i32 36, i32 0, i32 16, i32 1, i32 25, i32 1, i32 3, i32 5, i32 7]
declare i32 @memcmp(ptr, ptr, i64)

define i32 @main() {
  call void @overlapping(ptr getelementptr (i32, ptr @got, i64 0), ptr @squares)
  call void @pairs(ptr getelementptr (i32, ptr @got, i64 4), ptr @squares)
  call void @every_other(ptr getelementptr (i32, ptr @got, i64 8), ptr @squares)
  call void @zip(ptr getelementptr (i32, ptr @got, i64 12), ptr @squares, ptr getelementptr (i32, ptr @squares, i64 4))
  call void @overwritten(ptr getelementptr (i32, ptr @got, i64 16), ptr @squares)
  %order = call i32 @memcmp(ptr @got, ptr @wanted, i64 80)
  %differs = icmp ne i32 %order, 0
  %status = zext i1 %differs to i32
  ret i32 %status
}
