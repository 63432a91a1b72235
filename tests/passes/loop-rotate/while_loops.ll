; RUN: opt -passes=loop-rotate
; The phis exchange their values, the loop has a second exit, and both exits use a header value.
define i32 @fibonacci(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %a = phi i32 [ 0, %entry ], [ %b, %latch ]
  %b = phi i32 [ 1, %entry ], [ %sum, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done, !prof !2
body:
  %sum = add i32 %a, %b
  %large = icmp sgt i32 %sum, 100
  br i1 %large, label %done, label %latch
latch:
  %i.next = add i32 %i, 1
  br label %head, !llvm.loop !0
done:
  ret i32 %a
}

define i32 @always_entered() {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %stop = icmp sge i32 %i, 10
  br i1 %stop, label %done, label %body
body:
  %i.next = add i32 %i, 3
  br label %head
done:
  ret i32 %i
}

define i32 @main() {
  %none = call i32 @fibonacci(i32 0)
  %some = call i32 @fibonacci(i32 7)
  %many = call i32 @fibonacci(i32 50)
  %last = call i32 @always_entered()
  %1 = add i32 %none, %some
  %2 = add i32 %1, %many
  %3 = add i32 %2, %last
  %4 = sub i32 %3, 80
  ret i32 %4
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!2 = !{!"branch_weights", i32 100, i32 10}
