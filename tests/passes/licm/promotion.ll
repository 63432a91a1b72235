; RUN: opt -passes=licm
@sum = global i32 5
@odd = global i32 0
@last = global i32 0

; @sum is stored in every iteration, @odd only in some, and %local is nobody else's.
define i32 @count(i32 %n) {
entry:
  %local = alloca i32
  store i32 0, ptr %local
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %old = load i32, ptr @sum
  %new = add i32 %old, %i
  store i32 %new, ptr @sum
  %is.odd = trunc i32 %i to i1
  br i1 %is.odd, label %mark, label %latch
mark:
  store i32 %i, ptr @odd
  %again = load i32, ptr @sum
  store i32 %again, ptr %local
  br label %latch
latch:
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  %r = load i32, ptr %local
  ret i32 %r
}

define void @side_exit() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  store i32 %i, ptr @last
  call void @quiet()
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, 9
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @quiet() memory(none) {
  ret void
}

define i32 @main() {
  %local = call i32 @count(i32 5)
  %sum = load i32, ptr @sum
  %both = add i32 %local, %sum
  %status = sub i32 %both, 26
  ret i32 %status
}
