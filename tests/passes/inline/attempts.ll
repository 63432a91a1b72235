; RUN: opt -passes=inline
declare void @use(i32)

define i32 @either(i1 %long, i32 %x) {
entry:
  br i1 %long, label %work, label %quick
quick:
  ret i32 %x
work:
  call void @use(i32 1)
  tail call void @use(i32 2)
  %y = add i32 %x, 1
  ret i32 %y
}

; This caller may not grow. Only the call whose copy folds away pays.
define i32 @small(i1 %c, i32 %x) optsize {
entry:
  %folds = call i32 @either(i1 false, i32 %x)
  %stays = call i32 @either(i1 %c, i32 %folds)
  ret i32 %stays
}

; The same call pays on the path that the profile saw, and not on the other.
define i32 @profiled(i1 %c, i1 %long) !prof !0 {
entry:
  br i1 %c, label %often, label %never, !prof !1
often:
  %hot = call i32 @either(i1 %long, i32 1)
  ret i32 %hot
never:
  %cold = call i32 @either(i1 %long, i32 2)
  ret i32 %cold
}

!0 = !{!"function_entry_count", i64 5000}
!1 = !{!"branch_weights", i32 5000, i32 0}
