; RUN: opt -passes=sandbox-vectorizer
; The select reuses the vector that the comparison loaded, and %n is splatted once.
define void @f(ptr noalias %a, ptr noalias %b, float %n) {
  %b0.p = getelementptr float, ptr %b, i64 0
  %x0 = load float, ptr %b0.p
  %less0 = fcmp olt float %x0, %n
  %r0 = select i1 %less0, float %x0, float %n
  %a0.p = getelementptr float, ptr %a, i64 0
  store float %r0, ptr %a0.p
  %b1.p = getelementptr float, ptr %b, i64 1
  %x1 = load float, ptr %b1.p
  %less1 = fcmp olt float %x1, %n
  %r1 = select i1 %less1, float %x1, float %n
  %a1.p = getelementptr float, ptr %a, i64 1
  store float %r1, ptr %a1.p
  %b2.p = getelementptr float, ptr %b, i64 2
  %x2 = load float, ptr %b2.p
  %less2 = fcmp olt float %x2, %n
  %r2 = select i1 %less2, float %x2, float %n
  %a2.p = getelementptr float, ptr %a, i64 2
  store float %r2, ptr %a2.p
  %b3.p = getelementptr float, ptr %b, i64 3
  %x3 = load float, ptr %b3.p
  %less3 = fcmp olt float %x3, %n
  %r3 = select i1 %less3, float %x3, float %n
  %a3.p = getelementptr float, ptr %a, i64 3
  store float %r3, ptr %a3.p
  ret void
}
