; RUN: opt -passes=dse
; Every store of 0 is dead, and no other is.
declare void @may_throw() memory(none)
declare void @look(ptr)
declare noalias ptr @malloc(i64)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.lifetime.end.p0(i64, ptr)

define i32 @overwritten(ptr %p, ptr noalias %other, ptr %q) {
  store i32 0, ptr %p
  %a = load i32, ptr %other
  store i32 1, ptr %p
  %b = load i32, ptr %q
  store i32 2, ptr %p
  call void @may_throw()
  store i32 0, ptr %p
  call void @llvm.memset.p0.i64(ptr %p, i8 3, i64 8, i1 false)
  store i8 4, ptr %p
  %sum = add i32 %a, %b
  ret i32 %sum
}

define void @paths(ptr noalias %p, ptr noalias %q, i1 %c) {
entry:
  store i32 0, ptr %p
  store i32 1, ptr %q
  br i1 %c, label %then, label %else
then:
  store i32 2, ptr %p
  store i32 3, ptr %q
  ret void
else:
  store i32 4, ptr %p
  ret void
}

define ptr @objects() {
  %local = alloca i32
  %scoped = alloca i32
  %lost = call ptr @malloc(i64 4)
  %returned = call ptr @malloc(i64 4)
  store i32 1, ptr %scoped
  call void @look(ptr %scoped)
  store i32 0, ptr %scoped
  call void @llvm.lifetime.end.p0(i64 4, ptr %scoped)
  call void @look(ptr %local)
  store i32 0, ptr %local
  store i32 0, ptr %lost
  store i32 2, ptr %returned
  ret ptr %returned
}

; The store after the loop is to the last element only.
define void @each_element(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %p
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 8
  br i1 %more, label %loop, label %done
done:
  store i32 2, ptr %p
  ret void
}
