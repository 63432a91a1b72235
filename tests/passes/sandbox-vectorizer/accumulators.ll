; RUN: opt -passes=sandbox-vectorizer
; The phis become one, and the back edge reuses the vector sum.
define void @f(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s0 = phi double [ 0.0, %entry ], [ %t0, %loop ]
  %s1 = phi double [ 1.0, %entry ], [ %t1, %loop ]
  %odd = or disjoint i64 %i, 1
  %p0 = getelementptr double, ptr %b, i64 %i
  %p1 = getelementptr double, ptr %b, i64 %odd
  %x0 = load double, ptr %p0
  %t0 = fadd double %s0, %x0
  %x1 = load double, ptr %p1
  %t1 = fadd double %s1, %x1
  %next = add i64 %i, 2
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  %a0.p = getelementptr double, ptr %a, i64 0
  store double %t0, ptr %a0.p
  %a1.p = getelementptr double, ptr %a, i64 1
  store double %t1, ptr %a1.p
  ret void
}
