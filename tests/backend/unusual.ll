; What clang does not emit for C, but other front ends and our own passes may.

%large = type { i64, [3 x i32], double, { i8, float }, i128 }

@format = private constant [9 x i8] c"%lld %g\0A\00"
@words = global [4 x i64] [i64 10, i64 20, i64 30, i64 40]

declare i32 @printf(ptr, ...)
declare void @llvm.va_start.p0(ptr)
declare <2 x i64> @llvm.masked.gather.v2i64.v2p0(<2 x ptr>, i32, <2 x i1>, <2 x i64>)
declare void @llvm.masked.store.v2i64.p0(<2 x i64>, ptr, i32, <2 x i1>)

define void @show(i64 %whole, double %real) {
  call i32 (ptr, ...) @printf(ptr @format, i64 %whole, double %real)
  ret void
}

; Too large for registers, both coming and going.
define %large @change(i1 %which, %large %given) {
  %changed = insertvalue %large %given, i32 77, 1, 2
  %chosen = select i1 %which, %large %changed, %large zeroinitializer
  ret %large %chosen
}

define void @fetch(i32 %count, ...) {
entry:
  %list = alloca [24 x i8], align 8
  call void @llvm.va_start.p0(ptr %list)
  br label %next
next:
  %left = phi i32 [ %count, %entry ], [ %fewer, %next ]
  %whole = va_arg ptr %list, i64
  %real = va_arg ptr %list, double
  call void @show(i64 %whole, double %real)
  %fewer = sub i32 %left, 1
  %done = icmp eq i32 %fewer, 0
  br i1 %done, label %exit, label %next
exit:
  ret void
}

; Two indirect branches bring different values to one phi.
define i64 @indirect(i1 %first, i1 %second) {
entry:
  %address = select i1 %second, ptr blockaddress(@indirect, %end), ptr blockaddress(@indirect, %detour)
  br i1 %first, label %left, label %right
left:
  indirectbr ptr %address, [label %end, label %detour]
right:
  indirectbr ptr %address, [label %end, label %detour]
detour:
  br label %end
end:
  %way = phi i64 [ 1, %left ], [ 2, %right ], [ 3, %detour ]
  ret i64 %way
}

; A cycle with two entries, whose phis swap.
define i64 @irreducible(i128 %start) {
entry:
  switch i128 %start, label %a [ i128 18446744073709551616, label %b ]
a:
  %x = phi i64 [ 1, %entry ], [ %v, %b ]
  %y = phi i64 [ 2, %entry ], [ %u, %b ]
  %sum = add i64 %x, %y
  br label %b
b:
  %u = phi i64 [ 5, %entry ], [ %y, %a ]
  %v = phi i64 [ 3, %entry ], [ %sum, %a ]
  %small = icmp ult i64 %v, 100
  br i1 %small, label %a, label %exit
exit:
  ret i64 %u
}

define void @forever() {
  br label %a
a:
  br label %b
b:
  br label %a
}

define i32 @main() {
  %result = call %large @change(i1 true, %large { i64 1, [3 x i32] [i32 2, i32 3, i32 4], double 5.5, { i8, float } { i8 6, float 7.0 }, i128 8 })
  %field = extractvalue %large %result, 1, 2
  %whole = zext i32 %field to i64
  %real = extractvalue %large %result, 2
  call void @show(i64 %whole, double %real)

  call void (i32, ...) @fetch(i32 9, i64 1, double 1.5, i64 2, double 2.5, i64 3, double 3.5, i64 4, double 4.5, i64 5, double 5.5, i64 6, double 6.5, i64 7, double 7.5, i64 8, double 8.5, i64 9, double 9.5)

  %one = call i64 @indirect(i1 true, i1 true)
  call void @show(i64 %one, double 0.0)
  %two = call i64 @indirect(i1 false, i1 true)
  call void @show(i64 %two, double 0.0)
  %three = call i64 @indirect(i1 false, i1 false)
  call void @show(i64 %three, double 0.0)

  %from.a = call i64 @irreducible(i128 0)
  call void @show(i64 %from.a, double 0.0)
  %from.b = call i64 @irreducible(i128 18446744073709551616)
  call void @show(i64 %from.b, double 0.0)

  call void @llvm.masked.store.v2i64.p0(<2 x i64> <i64 -1, i64 -2>, ptr @words, i32 8, <2 x i1> <i1 false, i1 true>)
  %pointers = getelementptr i64, ptr @words, <2 x i64> <i64 1, i64 1000000000>
  %gathered = call <2 x i64> @llvm.masked.gather.v2i64.v2p0(<2 x ptr> %pointers, i32 8, <2 x i1> <i1 true, i1 false>, <2 x i64> zeroinitializer)
  %lane = extractelement <2 x i64> %gathered, i32 0
  call void @show(i64 %lane, double 0.0)
  %kept = load i64, ptr @words
  call void @show(i64 %kept, double 0.0)
  call void @show(i64 sub (i64 ptrtoint (ptr getelementptr (i8, ptr @words, i64 5000000000) to i64), i64 ptrtoint (ptr @words to i64)), double 0.0)
  ret i32 0
}
