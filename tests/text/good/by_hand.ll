; What people write and compilers do not: skipped numbers, no labels, odd names and odd layout.
define i32 @skips(i32, i32 %4) {
  %10 = add i32 %0, %4   add i32 %10, 1
  br label %12
  br label %"20"
"20":
  %"\41" = add i32 %11, /* an inner comment */ 1
  %a-b.$c = add i32 %A,
                    2
  call i32 @skips(i32 1, i32 2)
  ret i32 %a-b.$c
}
define void @one_line() { ret void } @late = global i8 0

; LLVM 22 leaves this behind when it upgrades the lifetime markers of older IR.
declare void @llvm.lifetime.start.i64(i64)
