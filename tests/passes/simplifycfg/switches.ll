; RUN: opt -passes=simplifycfg
declare void @use(i32)

define void @chain(i32 %x) {
entry:
  %one = icmp eq i32 %x, 1
  br i1 %one, label %small, label %second, !prof !0
second:
  %not.two = icmp ne i32 %x, 2
  br i1 %not.two, label %third, label %small, !prof !1
third:
  switch i32 %x, label %done [ i32 9, label %large ], !prof !2
small:
  call void @use(i32 1)
  br label %done
large:
  call void @use(i32 2)
  br label %done
done:
  ret void
}

define void @needless_cases(i32 %x) {
entry:
  switch i32 %x, label %done [ i32 1, label %done
                               i32 2, label %work
                               i32 3, label %never ], !prof !3
work:
  call void @use(i32 1)
  br label %done
never:
  unreachable
done:
  ret void
}

!0 = !{!"branch_weights", i32 10, i32 90}
!1 = !{!"branch_weights", i32 70, i32 20}
!2 = !{!"branch_weights", i32 40, i32 30}
!3 = !{!"branch_weights", i32 5, i32 6, i32 7, i32 0}
