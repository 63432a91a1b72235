; RUN: opt -passes=dce
; A chain goes from its end. Effects stay, and so do values that use each other.
declare i32 @pure(i32) memory(none) nounwind willreturn

define i32 @plain(i32 %x) {
  ret i32 %x
}

define i32 @f(i32 %x, ptr %p, i1 %again) {
entry:
  %square = mul i32 %x, %x
  %more = add i32 %square, 1
  %answer = call i32 @pure(i32 %more)
  %read = load i32, ptr %p
  %device = load volatile i32, ptr %p
  %unknown = call i32 @plain(i32 %x)
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %count, 1
  br i1 %again, label %loop, label %done
done:
  ret i32 %x
}
