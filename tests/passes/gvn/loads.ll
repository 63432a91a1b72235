; RUN: opt -passes=gvn
@counter = global i32 0

define i32 @diamond(ptr noalias %p, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %p
  br label %end
else:
  %old = load i32, ptr %p
  store i32 %old, ptr @counter
  %again = load i32, ptr %p
  store i32 %again, ptr @counter
  br label %end
end:
  %v = load i32, ptr %p
  ret i32 %v
}

; The value comes round the loop.
define i32 @count(i32 %n) {
entry:
  store i32 0, ptr @counter
  br label %loop
loop:
  %old = load i32, ptr @counter
  %new = add i32 %old, 1
  store i32 %new, ptr @counter
  %more = icmp ult i32 %new, %n
  br i1 %more, label %loop, label %done
done:
  %last = load i32, ptr @counter
  ret i32 %last
}

; On each edge the phi is another address, and each of those has just been stored to.
define i32 @through_phi(ptr %a, ptr %b, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  store i32 10, ptr %a
  br label %end
else:
  store i32 20, ptr %b
  br label %end
end:
  %p = phi ptr [ %a, %then ], [ %b, %else ]
  %v = load i32, ptr %p
  ret i32 %v
}

; The store of the last iteration was to another element, although it is spelled the same.
define i32 @next_element(ptr %a) {
entry:
  store i32 3, ptr %a
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %p
  store i32 99, ptr %p
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 2
  br i1 %more, label %loop, label %done
done:
  ret i32 %v
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define i32 @parts_of_writes(ptr noalias %p, ptr %q, i64 %x) {
  store i64 %x, ptr %p
  call void @llvm.memset.p0.i64(ptr %q, i8 1, i64 8, i1 false)
  %upper = getelementptr i8, ptr %p, i64 4
  %high = load i32, ptr %upper
  %filled = load i32, ptr %q
  %sum = sub i32 %high, %filled
  ret i32 %sum
}

define i32 @main() {
  %a = alloca [2 x i32], align 8
  %b = alloca i64, align 8
  %r1 = call i32 @parts_of_writes(ptr %a, ptr %b, i64 72340172821233664)
  %r2 = call i32 @next_element(ptr %a)
  %r3 = call i32 @through_phi(ptr %a, ptr %b, i1 false)
  %r4 = call i32 @count(i32 5)
  %r5 = call i32 @diamond(ptr %b, i1 false)
  %s1 = add i32 %r1, %r2
  %s2 = add i32 %s1, %r3
  %s3 = add i32 %s2, %r4
  %s4 = add i32 %s3, %r5
  %bad = icmp ne i32 %s4, 16843054
  %status = zext i1 %bad to i32
  ret i32 %status
}
