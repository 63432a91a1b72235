; RUN: opt -passes=tailcallelim
define i32 @gcd(i32 %a, i32 %b) {
entry:
  %zero = icmp eq i32 %b, 0
  br i1 %zero, label %return, label %recurse
recurse:
  %rest = urem i32 %a, %b
  %deeper = call i32 @gcd(i32 %b, i32 %rest)
  br label %return
return:
  %r = phi i32 [ %a, %entry ], [ %deeper, %recurse ]
  ret i32 %r
}

define i32 @factorial(i32 %n) {
entry:
  %small = icmp slt i32 %n, 2
  br i1 %small, label %base, label %recurse
base:
  ret i32 1
recurse:
  %less = sub nsw i32 %n, 1
  %deeper = call i32 @factorial(i32 %less)
  %product = mul nsw i32 %n, %deeper
  ret i32 %product
}

; Each level reads the slot of the level above, so they cannot share one.
define i32 @lends_slot(ptr nocapture %above, i32 %n) {
entry:
  %slot = alloca i32
  store i32 %n, ptr %slot
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %base, label %recurse
base:
  %seen = load i32, ptr %above
  ret i32 %seen
recurse:
  %less = sub i32 %n, 1
  %deeper = call i32 @lends_slot(ptr %slot, i32 %less)
  ret i32 %deeper
}

define i32 @alternate(i32 %n) {
entry:
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %base, label %recurse
base:
  %one = call i32 @factorial(i32 1)
  ret i32 %one
recurse:
  %less = sub i32 %n, 1
  %deeper = call i32 @alternate(i32 %less)
  %r = sub i32 %n, %deeper
  ret i32 %r
}

define i32 @main() {
  %six = call i32 @gcd(i32 48, i32 18)
  %many = call i32 @factorial(i32 5)
  %one = call i32 @lends_slot(ptr null, i32 3)
  %1 = add i32 %six, %many
  %2 = add i32 %1, %one
  %3 = sub i32 %2, 127
  ret i32 %3
}
