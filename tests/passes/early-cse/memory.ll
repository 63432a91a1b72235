; RUN: opt -passes=early-cse
declare void @use(i32, i32)
declare void @may_throw() memory(none)

; A write on one side does not end the generation on the other, but a join does.
define void @generations(ptr %p, ptr %q, i1 %c) {
entry:
  %first = load i32, ptr %p, !range !0
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %q
  %forwarded = load i32, ptr %q
  %clobbered = load i32, ptr %p
  call void @use(i32 %forwarded, i32 %clobbered)
  br label %end
else:
  %again = load i32, ptr %p
  store i32 %again, ptr %p
  call void @use(i32 %first, i32 %again)
  br label %end
end:
  %joined = load i32, ptr %p
  call void @use(i32 %joined, i32 0)
  ret void
}

; Whoever catches the exception may see the 2.
define void @overwrites(ptr %p) {
  store i32 1, ptr %p
  store i32 2, ptr %p
  call void @may_throw()
  store i32 3, ptr %p
  ret void
}

!0 = !{i32 0, i32 10}
