; RUN: opt -passes='print<scalar-evolution>'
define void @by_three(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 3
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; With a bound of 255 it may step over the end of its type.
define void @may_step_over(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 3
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; With a bound of 255 it never ends.
define void @up_to_the_limit(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ule i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @wraps_round(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 250, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; It misses an odd bound.
define void @may_miss(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @down(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %n, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, -1
  %more = icmp sgt i64 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @pointer(ptr %p, ptr %end) {
entry:
  br label %loop
loop:
  %i = phi ptr [ %p, %entry ], [ %next, %loop ]
  %next = getelementptr inbounds i32, ptr %i, i64 1
  %more = icmp ult ptr %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}

; It has no formula, but is short enough to play through.
define void @halving() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 1000, %entry ], [ %next, %loop ]
  %next = lshr i32 %i, 1
  %more = icmp ne i32 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @undefined() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, undef
  br i1 %more, label %loop, label %done
done:
  ret void
}
