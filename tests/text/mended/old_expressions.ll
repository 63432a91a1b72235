; Constant expressions that clang 14 writes and LLVM 22 no longer reads.
@a = extern_weak global i32
@table = constant { [2 x i8*] } zeroinitializer
@entry = global i8** getelementptr inbounds ({ [2 x i8*] }, { [2 x i8*] }* @table, i32 0, inrange i32 0, i32 1)

define i64 @f(i32* %p, i1 %c) {
  store i32 zext (i1 icmp ne (i32* @a, i32* null) to i32), i32* %p
  store <2 x i64> <i64 0, i64 and (i64 ptrtoint (i32* @a to i64), i64 7)>, i32* %p
  br i1 %c, label %1, label %1
1:
  %2 = phi i64 [ mul (i64 ptrtoint (i32* @a to i64), i64 2), %0 ], [ mul (i64 ptrtoint (i32* @a to i64), i64 2), %0 ]
  ret i64 %2
}
