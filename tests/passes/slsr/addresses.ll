; RUN: opt -passes=slsr

@cells = global [8 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8]

define i32 @neighbours(ptr %a, i32 %i) {
  %wide = sext i32 %i to i64
  %p = getelementptr inbounds i32, ptr %a, i64 %wide
  %x = load i32, ptr %p
  %j = add nsw i32 %i, -2
  %j.wide = sext i32 %j to i64
  %q = getelementptr inbounds i32, ptr %a, i64 %j.wide
  %y = load i32, ptr %q
  %r = add i32 %x, %y
  ret i32 %r
}

; The sum may wrap, so the distance is no constant.
define i32 @wrapping(ptr %a, i8 %i) {
  %wide = zext i8 %i to i64
  %p = getelementptr i8, ptr %a, i64 %wide
  %x = load i8, ptr %p
  %j = add i8 %i, 252
  %j.wide = zext i8 %j to i64
  %q = getelementptr i8, ptr %a, i64 %j.wide
  %y = load i32, ptr %q
  ret i32 %y
}

; Nothing shows that %p is not poison.
define i32 @never_accessed(ptr %a, i64 %i) {
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %j = add i64 %i, 1
  %q = getelementptr inbounds i32, ptr %a, i64 %j
  %y = load i32, ptr %q
  ret i32 %y
}

define i32 @main() {
  %r0 = call i32 @neighbours(ptr @cells, i32 4)
  %bad0 = icmp ne i32 %r0, 8
  %any0 = or i1 false, %bad0
  %r1 = call i32 @wrapping(ptr @cells, i8 8)
  %bad1 = icmp ne i32 %r1, 2
  %any1 = or i1 %any0, %bad1
  %r2 = call i32 @never_accessed(ptr @cells, i64 -1)
  %bad2 = icmp ne i32 %r2, 1
  %any2 = or i1 %any1, %bad2
  %status = zext i1 %any2 to i32
  ret i32 %status
}
