; RUN: opt -passes=mergereturn
define i32 @choose(i32 %x) {
entry:
  switch i32 %x, label %no [ i32 0, label %yes  i32 1, label %again ]

yes:
  ret i32 1

no:
  ret i32 %x

again:
  %last = musttail call i32 @choose(i32 0)
  ret i32 %last
}

define void @nothing(i1 %c) {
entry:
  br i1 %c, label %yes, label %no

yes:
  ret void

no:
  ret void
}
