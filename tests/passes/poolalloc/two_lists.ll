; RUN: opt -passes=poolalloc
; One constructor, two lists, two pools. The free goes, since nothing is allocated after it.
%struct.node = type { ptr, i64 }

declare ptr @malloc(i64)
declare void @free(ptr)

define noalias ptr @cons(i64 %value, ptr %next) memory(write, inaccessiblemem: readwrite) {
  %node = tail call ptr @malloc(i64 16)
  store ptr %next, ptr %node
  %field = getelementptr %struct.node, ptr %node, i32 0, i32 1
  store i64 %value, ptr %field
  ret ptr %node
}

define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %odds = phi ptr [ null, %entry ], [ %odds.next, %loop ]
  %evens = phi ptr [ null, %entry ], [ %evens.next, %loop ]
  %odds.next = tail call ptr @cons(i64 1, ptr %odds)
  %evens.next = tail call ptr @cons(i64 2, ptr %evens)
  %i.next = add i64 %i, 1
  %more = icmp ult i64 %i.next, 10
  br i1 %more, label %loop, label %done
done:
  %second = load ptr, ptr %odds.next
  %wrong = icmp ne ptr %second, %odds
  call void @free(ptr %odds.next)
  %status = zext i1 %wrong to i32
  ret i32 %status
}
