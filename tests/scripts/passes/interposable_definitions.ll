; Nothing is learnt from a definition that a shared library's user may replace.
; RUN: passwalk opt %s -O2 > out.ll && grep 'load i32, ptr @limit' out.ll && grep 'call i32 @down' out.ll && grep '^define i32 @hook() {' out.ll
; RUN: passwalk opt %s -O2 > out.ll && ! grep 'call i32 @bound' out.ll
@limit = constant i32 4
define i32 @hook() {
  ret i32 1
}
define dso_local i32 @bound() {
  ret i32 2
}
define i32 @down(i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %again
again:
  %less = sub i32 %n, 1
  %r = call i32 @down(i32 %less)
  ret i32 %r
end:
  %limit = load i32, ptr @limit
  %bound = call i32 @bound()
  %sum = add i32 %limit, %bound
  ret i32 %sum
}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 1}
