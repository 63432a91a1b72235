; Each function shows one way in which the code is made smaller after selection.

declare void @use(ptr, i32)
declare void @fail(i32) noreturn

; The pointer is saved in RBX once, and never waits on the stack. The count is copied in 32 bits.
define i32 @kept_across_calls(ptr %p, i32 %n) {
  call void @use(ptr %p, i32 1)
  call void @use(ptr %p, i32 2)
  call void @use(ptr %p, i32 3)
  %x = load i32, ptr %p
  %r = xor i32 %x, %n
  ret i32 %r
}

; Both arms end alike, so one jumps into the other.
define void @common_tail(ptr %p, i1 %c) {
  br i1 %c, label %a, label %b
a:
  store i32 1, ptr %p
  call void @use(ptr %p, i32 7)
  call void @use(ptr %p, i32 8)
  br label %done
b:
  store i64 2, ptr %p
  call void @use(ptr %p, i32 7)
  call void @use(ptr %p, i32 8)
  br label %done
done:
  store i32 3, ptr %p
  ret void
}

; The equal reports become one, with nothing after its call. The one that differs stays.
define i32 @equal_errors(i32 %a, i32 %b, i32 %c) {
  %no.a = icmp eq i32 %a, 0
  br i1 %no.a, label %fail.a, label %second
second:
  %no.b = icmp eq i32 %b, 0
  br i1 %no.b, label %fail.b, label %third
third:
  %no.c = icmp eq i32 %c, 0
  br i1 %no.c, label %fail.c, label %good
good:
  ret i32 0
fail.a:
  call void @fail(i32 1)
  unreachable
fail.b:
  call void @fail(i32 1)
  unreachable
fail.c:
  call void @fail(i32 2)
  unreachable
}
