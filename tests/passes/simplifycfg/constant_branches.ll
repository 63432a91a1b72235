; RUN: opt -passes=simplifycfg
; A decided branch cuts off a cycle, whose values are still named by a phi.
define i32 @branch(i32 %x) {
entry:
  br i1 false, label %spin, label %done
spin:
  %n = phi i32 [ %x, %entry ], [ %next, %again ]
  %next = add i32 %n, 1
  br label %again
again:
  %more = icmp ult i32 %next, 9
  br i1 %more, label %spin, label %done
done:
  %r = phi i32 [ 7, %entry ], [ %next, %again ]
  ret i32 %r
}

define i32 @repeated_edges() {
entry:
  switch i8 2, label %other [ i8 1, label %done
                              i8 2, label %done ]
other:
  br label %done
done:
  %r = phi i32 [ 1, %entry ], [ 1, %entry ], [ 2, %other ]
  ret i32 %r
}

declare void @use(i32)

; Below 5 implies below 10, but a signed bound says nothing of an unsigned one.
define void @implied(i32 %x) {
entry:
  %small = icmp slt i32 %x, 5
  br i1 %small, label %second, label %done
second:
  call void @use(i32 1)
  %medium = icmp slt i32 %x, 10
  br i1 %medium, label %third, label %done
third:
  call void @use(i32 2)
  %unsigned = icmp ult i32 %x, 10
  br i1 %unsigned, label %fourth, label %done
fourth:
  call void @use(i32 3)
  br label %done
done:
  ret void
}
