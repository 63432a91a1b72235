; RUN: opt -passes=loop-vectorize
; A sum of floats is done in lanes only under reassoc.

define float @ordered(ptr %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 1.0, %entry ], [ %added, %loop ]
  %p = getelementptr inbounds float, ptr %x, i64 %i
  %v = load float, ptr %p
  %added = fadd float %sum, %v
  %next = add nuw nsw i64 %i, 1
  %again = icmp slt i64 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret float %added
}

define float @regrouped(ptr %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 1.0, %entry ], [ %added, %loop ]
  %p = getelementptr inbounds float, ptr %x, i64 %i
  %v = load float, ptr %p
  %added = call reassoc float @llvm.fmuladd.f32(float %v, float %v, float %sum)
  %next = add nuw nsw i64 %i, 1
  %again = icmp slt i64 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret float %added
}

@numbers = global [45 x float] zeroinitializer

define i32 @main() {
  store float 2.0, ptr getelementptr (float, ptr @numbers, i64 9)
  store float 3.0, ptr getelementptr (float, ptr @numbers, i64 35)
  store float 4.0, ptr getelementptr (float, ptr @numbers, i64 44)
  %sum = call float @regrouped(ptr @numbers, i64 45)
  %is.wrong = fcmp une float %sum, 30.0
  %status = zext i1 %is.wrong to i32
  ret i32 %status
}
