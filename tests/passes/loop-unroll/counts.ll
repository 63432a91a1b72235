; RUN: opt -passes=loop-unroll
@cells = global [1003 x i32] zeroinitializer

; Tested at the top, with a counter that no formula describes, and an early exit.
define i32 @doubling(i32 %key) {
entry:
  br label %head
head:
  %bit = phi i32 [ 1, %entry ], [ %bit.next, %latch ]
  %more = icmp ult i32 %bit, 8
  br i1 %more, label %body, label %done
body:
  %found = icmp eq i32 %bit, %key
  br i1 %found, label %done, label %latch
latch:
  %bit.next = shl i32 %bit, 1
  br label %head
done:
  ret i32 %bit
}

; Two does not divide the count, so the test that remains is not in the last copy.
define i64 @fill() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %cell = getelementptr i32, ptr @cells, i64 %i
  store i32 1, ptr %cell
  %i.next = add i64 %i, 1
  %more = icmp ult i64 %i.next, 1003
  br i1 %more, label %loop, label %done, !llvm.loop !0, !prof !2
done:
  ret i64 %i
}

define i32 @main() {
  %found = call i32 @doubling(i32 2)
  %absent = call i32 @doubling(i32 3)
  %wide = call i64 @fill()
  %last = trunc i64 %wide to i32
  %1 = add i32 %found, %absent
  %2 = add i32 %1, %last
  %3 = icmp ne i32 %2, 1012
  %4 = zext i1 %3 to i32
  ret i32 %4
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 2}
!2 = !{!"branch_weights", i32 1002, i32 1}
