; RUN: opt -passes=licm
declare i64 @strlen(ptr) nounwind willreturn memory(read)
declare void @print(i32)

; The product climbs out of both loops, and the read-only call out of the inner one.
define i64 @nest(ptr %text, i64 %a, i64 %b) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %outer.latch ]
  %rest = getelementptr i8, ptr %text, i64 %i
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  %stride = mul i64 %a, %b
  %length = call i64 @strlen(ptr %rest)
  %j.next = add i64 %j, %stride
  %more = icmp ult i64 %j.next, %length
  br i1 %more, label %inner, label %outer.latch
outer.latch:
  %i.next = add i64 %i, 1
  %again = icmp ult i64 %i.next, %a
  br i1 %again, label %outer, label %done
done:
  ret i64 %j.next
}

define void @may_alias(ptr %from, ptr %to, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %v = load i32, ptr %from
  %cell = getelementptr i32, ptr %to, i64 %i
  store i32 %v, ptr %cell
  %i.next = add i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The call may end the program before the division could trap.
define void @after_call(i32 %a, i32 %b) {
entry:
  br label %loop
loop:
  call void @print(i32 %b)
  %q = sdiv i32 %a, %b
  call void @print(i32 %q)
  br label %loop
}
