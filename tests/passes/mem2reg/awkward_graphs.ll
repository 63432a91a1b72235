; RUN: opt -passes=mem2reg
declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.lifetime.end.p0(i64, ptr)

; A repeated edge needs an input for each repeat, and an unreachable store reaches nothing.
define i32 @repeated_and_unreachable(i32 %k) {
entry:
  %x = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %x)
  store i32 1, ptr %x
  switch i32 %k, label %other [ i32 0, label %end
                                i32 1, label %end ]
other:
  store i32 2, ptr %x
  br label %end
orphan:
  %own = load i32, ptr %x
  store i32 %own, ptr %x
  br label %end
end:
  %v = load i32, ptr %x
  call void @llvm.lifetime.end.p0(i64 4, ptr %x)
  ret i32 %v
}

; Neither of the loop's two entries dominates the other.
define i32 @irreducible(i1 %c) {
entry:
  %x = alloca i32
  store i32 0, ptr %x
  br i1 %c, label %left, label %right
left:
  %a = load i32, ptr %x
  %a1 = add i32 %a, 3
  store i32 %a1, ptr %x
  br label %right
right:
  %b = load i32, ptr %x
  %again = icmp ult i32 %b, 10
  br i1 %again, label %left, label %end
end:
  ret i32 %b
}

; %x is free only once %p is gone. Both of its stores store 5, so its phi goes again.
define i32 @through_pointer(i1 %c) {
entry:
  %x = alloca i32
  %p = alloca ptr
  %never_set = alloca i32
  %junk = load i32, ptr %never_set
  store ptr %x, ptr %p
  store i32 5, ptr %x
  br i1 %c, label %then, label %end
then:
  %q = load ptr, ptr %p
  store i32 5, ptr %q
  br label %end
end:
  %v = load i32, ptr %x
  ret i32 %v
}

define i32 @main() {
  %a = call i32 @repeated_and_unreachable(i32 1)
  %b = call i32 @irreducible(i1 false)
  %c = call i32 @through_pointer(i1 true)
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  %status = sub i32 %abc, 18
  ret i32 %status
}
