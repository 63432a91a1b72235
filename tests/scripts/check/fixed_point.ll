; Each fixed-point intrinsic gives what LLVM's own code for x86-64 gives, on the edges of each width.
; RUN: lli-19 %s > expected && passwalk run %s | diff - expected
; RUN: lli-19 %s > expected && passwalk asm %s -o a.s && cc a.s && ./a.out | diff - expected
@format = constant [6 x i8] c"%llx\0A\00"
@values = constant [10 x i64] [i64 1, i64 -1, i64 3, i64 -7, i64 100, i64 70000, i64 -2147483648, i64 -128, i64 9223372036854775807, i64 -9223372036854775808]
declare i32 @printf(ptr, ...)

define void @on8(i64 %left, i64 %right) {
  %x = trunc i64 %left to i8
  %y = trunc i64 %right to i8
  %divisor = or i8 %y, 1
  %small = and i8 %x, 7
  %negative = sub i8 0, %small
  %r1 = call i8 @llvm.smul.fix.sat.i8(i8 %x, i8 %y, i32 0)
  call void @show8(i8 %r1)
  %r2 = call i8 @llvm.umul.fix.sat.i8(i8 %x, i8 %y, i32 0)
  call void @show8(i8 %r2)
  %r3 = call i8 @llvm.sdiv.fix.sat.i8(i8 %x, i8 %divisor, i32 0)
  call void @show8(i8 %r3)
  %r4 = call i8 @llvm.udiv.fix.sat.i8(i8 %x, i8 %divisor, i32 0)
  call void @show8(i8 %r4)
  %r5 = call i8 @llvm.smul.fix.sat.i8(i8 %x, i8 %y, i32 3)
  call void @show8(i8 %r5)
  %r6 = call i8 @llvm.umul.fix.sat.i8(i8 %x, i8 %y, i32 3)
  call void @show8(i8 %r6)
  %r7 = call i8 @llvm.sdiv.fix.sat.i8(i8 %x, i8 %divisor, i32 3)
  call void @show8(i8 %r7)
  %r8 = call i8 @llvm.udiv.fix.sat.i8(i8 %x, i8 %divisor, i32 3)
  call void @show8(i8 %r8)
  %r9 = call i8 @llvm.smul.fix.sat.i8(i8 %x, i8 %y, i32 7)
  call void @show8(i8 %r9)
  %r10 = call i8 @llvm.umul.fix.sat.i8(i8 %x, i8 %y, i32 7)
  call void @show8(i8 %r10)
  %r11 = call i8 @llvm.sdiv.fix.sat.i8(i8 %x, i8 %divisor, i32 7)
  call void @show8(i8 %r11)
  %r12 = call i8 @llvm.udiv.fix.sat.i8(i8 %x, i8 %divisor, i32 7)
  call void @show8(i8 %r12)
  ret void
}

define void @show8(i8 %value) {
  %wide = zext i8 %value to i64
  call i32 (ptr, ...) @printf(ptr @format, i64 %wide)
  ret void
}

define void @on32(i64 %left, i64 %right) {
  %x = trunc i64 %left to i32
  %y = trunc i64 %right to i32
  %divisor = or i32 %y, 1
  %small = and i32 %x, 7
  %negative = sub i32 0, %small
  %r1 = call i32 @llvm.smul.fix.sat.i32(i32 %x, i32 %y, i32 0)
  call void @show32(i32 %r1)
  %r2 = call i32 @llvm.umul.fix.sat.i32(i32 %x, i32 %y, i32 0)
  call void @show32(i32 %r2)
  %r3 = call i32 @llvm.sdiv.fix.sat.i32(i32 %x, i32 %divisor, i32 0)
  call void @show32(i32 %r3)
  %r4 = call i32 @llvm.udiv.fix.sat.i32(i32 %x, i32 %divisor, i32 0)
  call void @show32(i32 %r4)
  %r5 = call i32 @llvm.smul.fix.sat.i32(i32 %x, i32 %y, i32 31)
  call void @show32(i32 %r5)
  %r6 = call i32 @llvm.umul.fix.sat.i32(i32 %x, i32 %y, i32 31)
  call void @show32(i32 %r6)
  %r7 = call i32 @llvm.sdiv.fix.sat.i32(i32 %x, i32 %divisor, i32 31)
  call void @show32(i32 %r7)
  %r8 = call i32 @llvm.udiv.fix.sat.i32(i32 %x, i32 %divisor, i32 31)
  call void @show32(i32 %r8)
  %r9 = call i32 @llvm.smul.fix.i32(i32 %negative, i32 5, i32 2)
  call void @show32(i32 %r9)
  %r10 = call i32 @llvm.umul.fix.i32(i32 %small, i32 5, i32 2)
  call void @show32(i32 %r10)
  %r11 = call i32 @llvm.sdiv.fix.i32(i32 %negative, i32 5, i32 2)
  call void @show32(i32 %r11)
  %r12 = call i32 @llvm.udiv.fix.i32(i32 %small, i32 5, i32 2)
  call void @show32(i32 %r12)
  ret void
}

define void @show32(i32 %value) {
  %wide = zext i32 %value to i64
  call i32 (ptr, ...) @printf(ptr @format, i64 %wide)
  ret void
}

define void @on64(i64 %left, i64 %right) {
  %x = freeze i64 %left
  %y = freeze i64 %right
  %divisor = or i64 %y, 1
  %small = and i64 %x, 7
  %negative = sub i64 0, %small
  %r1 = call i64 @llvm.smul.fix.sat.i64(i64 %x, i64 %y, i32 0)
  call void @show64(i64 %r1)
  %r2 = call i64 @llvm.umul.fix.sat.i64(i64 %x, i64 %y, i32 0)
  call void @show64(i64 %r2)
  %r3 = call i64 @llvm.sdiv.fix.sat.i64(i64 %x, i64 %divisor, i32 0)
  call void @show64(i64 %r3)
  %r4 = call i64 @llvm.udiv.fix.sat.i64(i64 %x, i64 %divisor, i32 0)
  call void @show64(i64 %r4)
  %r5 = call i64 @llvm.smul.fix.sat.i64(i64 %x, i64 %y, i32 20)
  call void @show64(i64 %r5)
  %r6 = call i64 @llvm.umul.fix.sat.i64(i64 %x, i64 %y, i32 20)
  call void @show64(i64 %r6)
  %r7 = call i64 @llvm.sdiv.fix.sat.i64(i64 %x, i64 %divisor, i32 20)
  call void @show64(i64 %r7)
  %r8 = call i64 @llvm.udiv.fix.sat.i64(i64 %x, i64 %divisor, i32 20)
  call void @show64(i64 %r8)
  ret void
}

define void @show64(i64 %value) {
  call i32 (ptr, ...) @printf(ptr @format, i64 %value)
  ret void
}

define void @on128(i64 %left, i64 %right) {
  %x = sext i64 %left to i128
  %y = sext i64 %right to i128
  %large = shl i128 %x, 40
  %signed = call i128 @llvm.smul.fix.sat.i128(i128 %large, i128 %y, i32 9)
  %unsigned = call i128 @llvm.umul.fix.sat.i128(i128 %large, i128 %y, i32 0)
  %both = xor i128 %signed, %unsigned
  %halves = bitcast i128 %both to <2 x i64>
  %lanes = call <2 x i64> @llvm.smul.fix.sat.v2i64(<2 x i64> %halves, <2 x i64> <i64 5, i64 -3>, i32 2)
  %sum = call i64 @llvm.vector.reduce.add.v2i64(<2 x i64> %lanes)
  call void @show64(i64 %sum)
  ret void
}

define i32 @main() {
entry:
  br label %pair
pair:
  %n = phi i64 [ 0, %entry ], [ %next, %pair ]
  %row = udiv i64 %n, 10
  %column = urem i64 %n, 10
  %first = getelementptr i64, ptr @values, i64 %row
  %second = getelementptr i64, ptr @values, i64 %column
  %x = load i64, ptr %first
  %y = load i64, ptr %second
  call void @on8(i64 %x, i64 %y)
  call void @on32(i64 %x, i64 %y)
  call void @on64(i64 %x, i64 %y)
  call void @on128(i64 %x, i64 %y)
  %next = add i64 %n, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %pair, label %done
done:
  ret i32 0
}
