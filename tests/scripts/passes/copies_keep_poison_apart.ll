; A copy moves each byte on its own, so poison in one field must not reach its neighbour.
; RUN: passwalk run %s
; RUN: passwalk run %s -passes=sroa
; RUN: passwalk run %s -passes=instcombine
; RUN: passwalk run %s -passes=gvn
; RUN: passwalk run %s -passes=instcombine,gvn,sroa
; RUN: passwalk run %s -O2
@from = global { i32, i32 } zeroinitializer
@to = global { i32, i32 } zeroinitializer
@table = constant { i32, i32 } { i32 poison, i32 7 }

define void @expect_seven(i32 %value) noinline {
  %is_right = icmp eq i32 %value, 7
  br i1 %is_right, label %right, label %wrong
right:
  ret void
wrong:
  call void @abort()
  unreachable
}

define void @check_target() noinline {
  %value = load i32, ptr getelementptr (i8, ptr @to, i64 4)
  call void @expect_seven(i32 %value)
  ret void
}

define void @through_a_slot() noinline {
  %slot = alloca i64
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr @from, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr @to, ptr %slot, i64 8, i1 false)
  call void @check_target()
  ret void
}

define void @from_a_constant() noinline {
  %slot = alloca [8 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr @table, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr @to, ptr %slot, i64 8, i1 false)
  call void @check_target()
  ret void
}

define void @into_a_pair() noinline {
  %slot = alloca { i32, i32 }
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr @from, i64 8, i1 false)
  %field = getelementptr i8, ptr %slot, i64 4
  %value = load i32, ptr %field
  call void @expect_seven(i32 %value)
  ret void
}

define i64 @after_a_wider_load() noinline {
  %both = load i64, ptr @from, align 4
  %value = load i32, ptr getelementptr (i8, ptr @from, i64 4)
  call void @expect_seven(i32 %value)
  ret i64 %both
}

define double @after_a_vector_store(i32 %bad) noinline {
  %slot = alloca double
  %lanes = insertelement <2 x i32> <i32 0, i32 7>, i32 %bad, i32 0
  store <2 x i32> %lanes, ptr %slot
  %whole = load double, ptr %slot
  %field = getelementptr i8, ptr %slot, i64 4
  %half = load i16, ptr %field
  %value = zext i16 %half to i32
  call void @expect_seven(i32 %value)
  ret double %whole
}

define i32 @main(i32 %count) {
  %bad = add nsw i32 2147483647, %count
  store i32 %bad, ptr @from
  store i32 7, ptr getelementptr (i8, ptr @from, i64 4)
  call void @through_a_slot()
  call void @from_a_constant()
  call void @into_a_pair()
  call i64 @after_a_wider_load()
  call double @after_a_vector_store(i32 %bad)
  ret i32 0
}

declare void @abort()
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
