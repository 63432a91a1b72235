; RUN: opt -passes=checkpoint-save,checkpoint-save,instnamer,checkpoint-accept,verify,checkpoint-rollback
define i32 @f(i32 %0) {
  %2 = add i32 %0, 1
  ret i32 %2
}
