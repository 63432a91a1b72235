; RUN: opt -passes=indvars
; The twin has no nsw, so the phi that stays loses its own. No iteration has a negative counter.
define i32 @twins(ptr %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %j = phi i32 [ 0, %entry ], [ %j.next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i32 %j
  %negative = icmp slt i32 %i, 0
  %x = select i1 %negative, i32 0, i32 %i
  store i32 %x, ptr %p
  %i.next = add nsw i32 %i, 1
  %j.next = add i32 %j, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %j.next
}

; It goes from 254 through 0, and a wider counter would not.
define void @wraps(ptr %a, i8 %end) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 254, %entry ], [ %next, %loop ]
  %wide = zext i8 %i to i64
  %place = urem i64 %wide, 5
  %p = getelementptr inbounds i32, ptr %a, i64 %place
  store i32 -1, ptr %p
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}

@a = global [9 x i32] [i32 3, i32 10, i32 17, i32 1, i32 8, i32 15, i32 22, i32 6, i32 13]
@expected = constant [9 x i32] [i32 0, i32 1, i32 2, i32 0, i32 -1, i32 -1, i32 22, i32 6, i32 -1]
declare i32 @memcmp(ptr, ptr, i64)

define i32 @main() {
  %result0 = call i32 @twins(ptr @a, i32 3)
  %wrong0 = xor i32 %result0, 3
  %result1 = call i32 @twins(ptr getelementptr (i32, ptr @a, i64 3), i32 -4)
  %wrong1 = xor i32 %result1, 1
  call void @wraps(ptr getelementptr (i32, ptr @a, i64 4), i8 2)
  %differs = call i32 @memcmp(ptr @a, ptr @expected, i64 36)
  %any0 = or i32 %wrong0, %wrong1
  %any1 = or i32 %any0, %differs
  %failed = icmp ne i32 %any1, 0
  %status = zext i1 %failed to i32
  ret i32 %status
}
