; RUN: opt -passes=early-cse
declare void @use(i32, i1)
declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @unknown(i32)

; Only what dominates is reused: %right cannot use %left.
define void @scopes(i32 %x, i32 %y, i1 %c) {
entry:
  %sum = add nsw i32 %x, %y
  %less = icmp slt i32 %x, %y
  call void @use(i32 %sum, i1 %less)
  br i1 %c, label %then, label %else
then:
  %mirrored = add i32 %y, %x
  %greater = icmp sgt i32 %y, %x
  %left = mul i32 %mirrored, %x
  call void @use(i32 %left, i1 %greater)
  ret void
else:
  %right = mul i32 %sum, %x
  %other_way = icmp slt i32 %y, %x
  %unused = sub i32 %x, %y
  call void @use(i32 %right, i1 %other_way)
  ret void
}

define i32 @calls(i32 %x) {
  %a = call i32 @pure(i32 %x)
  %b = call i32 @unknown(i32 %a)
  %c = call i32 @pure(i32 %x)
  %d = call i32 @unknown(i32 %c)
  %sum = add i32 %b, %d
  ret i32 %sum
}
