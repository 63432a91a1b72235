; RUN: opt -passes=function-attrs,licm
@total = global i32 0

define i32 @square(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %again = load i32, ptr %slot
  %r = mul i32 %x, %again
  ret i32 %r
}

define void @put(ptr %to, i32 %x) {
  store i32 %x, ptr %to
  ret void
}

; What @put writes through its argument is a global here.
define i32 @record(i32 %x) {
  call void @put(ptr @total, i32 %x)
  ret i32 %x
}

; The same, by way of recursion.
define void @climb(ptr %to, i1 %more) {
entry:
  store i32 0, ptr %to
  br i1 %more, label %recurse, label %done
recurse:
  call void @climb(ptr @total, i1 false)
  br label %done
done:
  ret void
}

; It may wait for ever: its loop is not mustprogress.
define i32 @wait(ptr %flag) {
entry:
  br label %loop
loop:
  %ready = load i1, ptr %flag
  br i1 %ready, label %done, label %loop
done:
  ret i32 1
}

define i32 @device(ptr %port) {
  %v = load volatile i32, ptr %port
  ret i32 %v
}

define weak i32 @replaceable() {
  ret i32 0
}

define void @caller(i32 %x) {
entry:
  br label %loop
loop:
  %pure = call i32 @square(i32 %x)
  %impure = call i32 @record(i32 %pure)
  %more = icmp ne i32 %impure, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
