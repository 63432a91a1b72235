; RUN: opt -passes=gvn
; Every load that is named %known goes, and every one that is named %kept stays.
%Point = type { i32, i32 }
@g = global i32 0
@h = global i32 0

declare void @unknown()
declare void @keep(ptr)
declare void @borrow(ptr nocapture)
declare void @use(i32) memory(inaccessiblemem: readwrite)
declare noalias ptr @malloc(i64)

define void @parameters(ptr %p, ptr %q, ptr noalias %r) {
  store i32 1, ptr %p
  store i32 2, ptr %r
  %known = load i32, ptr %p
  call void @use(i32 %known)
  store i32 3, ptr %q
  %kept = load i32, ptr %p
  call void @use(i32 %kept)
  ret void
}

define void @globals_and_fields(ptr %points, i64 %i, i64 %j) {
  store i32 1, ptr @g
  store i32 2, ptr @h
  %known = load i32, ptr @g
  call void @use(i32 %known)
  %x = getelementptr %Point, ptr %points, i64 %i, i32 0
  %y = getelementptr %Point, ptr %points, i64 %j, i32 1
  %other_x = getelementptr %Point, ptr %points, i64 %j, i32 0
  store i32 3, ptr %x
  store i32 4, ptr %y
  %known2 = load i32, ptr %x
  call void @use(i32 %known2)
  store i32 5, ptr %other_x
  %kept = load i32, ptr %x
  call void @use(i32 %kept)
  ret void
}

define void @escapes(i1 %c) {
  %lent = alloca i32
  %given = alloca i32
  %heap = call ptr @malloc(i64 4)
  call void @borrow(ptr %lent)
  call void @keep(ptr %given)
  store i32 1, ptr %lent
  store i32 2, ptr %given
  store i32 3, ptr %heap
  call void @unknown()
  %known = load i32, ptr %lent
  call void @use(i32 %known)
  %kept = load i32, ptr %given
  call void @use(i32 %kept)
  %known2 = load i32, ptr %heap
  call void @use(i32 %known2)
  %either = select i1 %c, ptr %lent, ptr @g
  store i32 4, ptr %either
  %kept2 = load i32, ptr %lent
  call void @use(i32 %kept2)
  ret void
}

define i32 @one_path_only(ptr %p, i1 %c) {
entry:
  br i1 %c, label %then, label %end
then:
  store i32 1, ptr %p
  br label %end
end:
  %kept = load i32, ptr %p
  ret i32 %kept
}

define i32 @fence_between() {
  store i32 1, ptr @g
  fence seq_cst
  %kept = load i32, ptr @g
  ret i32 %kept
}
