; RUN: opt -passes=jump-threading

@count = global i32 0

; The store is copied, and %next needs a phi.
define i32 @constant(i1 %c, i32 %i) {
entry:
  br i1 %c, label %missing, label %join
missing:
  br label %join
join:
  %at = phi i32 [ -1, %missing ], [ %i, %entry ]
  %next = add i32 %at, 2
  store i32 %next, ptr @count
  %ok = icmp sgt i32 %next, 1
  br i1 %ok, label %yes, label %no
yes:
  ret i32 %at
no:
  %less = sub i32 %next, 10
  ret i32 %less
}

; Only x < 3 settles x < 10.
define i32 @implied(i32 %x) {
entry:
  %tiny = icmp slt i32 %x, 3
  br i1 %tiny, label %then, label %join
then:
  store i32 1, ptr @count
  br label %join
join:
  %small = icmp slt i32 %x, 10
  br i1 %small, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}

; Both ways are settled, so the second takes the block itself.
define i32 @twice(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %v = phi i32 [ 5, %then ], [ 7, %entry ]
  br i1 %c, label %yes, label %end
yes:
  %w = mul i32 %v, 3
  br label %end
end:
  %r = phi i32 [ %w, %yes ], [ %v, %join ]
  ret i32 %r
}

; Cases 1 and 2 share an edge's target, so they do not tell what %x is.
define i32 @switches(i32 %x) {
entry:
  switch i32 %x, label %join [ i32 0, label %zero
                               i32 1, label %few
                               i32 2, label %few ]
zero:
  br label %join
few:
  br label %join
join:
  %v = phi i32 [ 10, %zero ], [ 20, %few ], [ 30, %entry ]
  switch i32 %x, label %other [ i32 0, label %same
                                i32 1, label %same ]
same:
  ret i32 %v
other:
  %w = add i32 %v, 1
  ret i32 %w
}

define i32 @main() {
  %r0 = call i32 @constant(i1 true, i32 4)
  %bad0 = icmp ne i32 %r0, -9
  %any0 = or i1 false, %bad0
  %r1 = call i32 @constant(i1 false, i32 4)
  %bad1 = icmp ne i32 %r1, 4
  %any1 = or i1 %any0, %bad1
  %r2 = call i32 @constant(i1 false, i32 -5)
  %bad2 = icmp ne i32 %r2, -13
  %any2 = or i1 %any1, %bad2
  %r3 = call i32 @implied(i32 1)
  %bad3 = icmp ne i32 %r3, 1
  %any3 = or i1 %any2, %bad3
  %r4 = call i32 @implied(i32 5)
  %bad4 = icmp ne i32 %r4, 1
  %any4 = or i1 %any3, %bad4
  %r5 = call i32 @implied(i32 15)
  %bad5 = icmp ne i32 %r5, 2
  %any5 = or i1 %any4, %bad5
  %r6 = call i32 @twice(i1 true)
  %bad6 = icmp ne i32 %r6, 15
  %any6 = or i1 %any5, %bad6
  %r7 = call i32 @twice(i1 false)
  %bad7 = icmp ne i32 %r7, 7
  %any7 = or i1 %any6, %bad7
  %r8 = call i32 @switches(i32 0)
  %bad8 = icmp ne i32 %r8, 10
  %any8 = or i1 %any7, %bad8
  %r9 = call i32 @switches(i32 1)
  %bad9 = icmp ne i32 %r9, 20
  %any9 = or i1 %any8, %bad9
  %r10 = call i32 @switches(i32 2)
  %bad10 = icmp ne i32 %r10, 21
  %any10 = or i1 %any9, %bad10
  %r11 = call i32 @switches(i32 3)
  %bad11 = icmp ne i32 %r11, 31
  %any11 = or i1 %any10, %bad11
  %status = zext i1 %any11 to i32
  ret i32 %status
}
