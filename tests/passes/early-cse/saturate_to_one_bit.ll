; RUN: opt -passes=early-cse
; A signed i1 holds -1 and 0, so -5.0 saturates to true and 5.0 to false.

define i32 @main() {
  %low = call i1 @llvm.fptosi.sat.i1.f64(double -5.0)
  %high = call i1 @llvm.fptosi.sat.i1.f64(double 5.0)
  %bad = select i1 %low, i1 %high, i1 true
  %status = zext i1 %bad to i32
  ret i32 %status
}
