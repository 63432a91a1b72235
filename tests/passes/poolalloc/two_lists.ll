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
  %odds = tail call ptr @cons(i64 1, ptr null)
  %evens = tail call ptr @cons(i64 2, ptr null)
  %odds.2 = tail call ptr @cons(i64 3, ptr %odds)
  %evens.2 = tail call ptr @cons(i64 4, ptr %evens)
  %next = load ptr, ptr %odds.2
  call void @free(ptr %odds.2)
  %wrong = icmp ne ptr %next, %odds
  %status = zext i1 %wrong to i32
  ret i32 %status
}
