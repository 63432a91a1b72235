; RUN: opt -passes=mem2reg
; %sum needs a phi where the `if` ends, and that phi calls for another in the loop's header.
; %square is set on both sides of the `if` but never read after it, so it gets no phi.
define i32 @sum_odd(i32 %n) {
entry:
  %n.addr = alloca i32
  %sum = alloca i32
  %i = alloca i32
  %square = alloca i32
  %unread = alloca i32
  store i32 %n, ptr %n.addr
  store i32 0, ptr %sum
  store i32 0, ptr %i
  store i32 7, ptr %unread
  br label %head
head:
  %i1 = load i32, ptr %i
  %limit = load i32, ptr %n.addr
  %more = icmp slt i32 %i1, %limit
  br i1 %more, label %body, label %done
body:
  %i2 = load i32, ptr %i
  %product = mul i32 %i2, %i2
  store i32 %product, ptr %square
  %odd = trunc i32 %i2 to i1
  br i1 %odd, label %then, label %next
then:
  %old = load i32, ptr %sum
  %term = load i32, ptr %square
  %new = add i32 %old, %term
  store i32 %new, ptr %sum
  store i32 0, ptr %square
  br label %next
next:
  %i3 = load i32, ptr %i
  %inc = add i32 %i3, 1
  store i32 %inc, ptr %i
  br label %head
done:
  %result = load i32, ptr %sum
  ret i32 %result
}

define i32 @main() {
  %r = call i32 @sum_odd(i32 6)
  %status = sub i32 %r, 35
  ret i32 %status
}
