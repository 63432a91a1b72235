; RUN: opt -passes=loop-unroll
declare void @use(i32)

; The profile says that this never runs, so it may not grow.
define void @cold() !prof !0 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  call void @use(i32 %i)
  call void @use(i32 0)
  call void @use(i32 1)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The counter steps over its bound and wraps around, for ever.
define void @wraps() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
  %i.next = add i8 %i, 2
  %more = icmp ult i8 %i.next, 255
  br i1 %more, label %loop, label %done
done:
  ret void
}

!0 = !{!"function_entry_count", i64 0}
