; What stands in for the C library's allocator where the program takes its address.

declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)

define internal ptr @malloc.wrapped(i64 %size) {
entry:
  %object = call ptr @malloc(i64 %size)
  ret ptr %object
}

define internal ptr @calloc.wrapped(i64 %count, i64 %each) {
entry:
  %object = call ptr @calloc(i64 %count, i64 %each)
  ret ptr %object
}

define internal ptr @realloc.wrapped(ptr %old, i64 %size) {
entry:
  %object = call ptr @realloc(ptr %old, i64 %size)
  ret ptr %object
}

define internal void @free.wrapped(ptr %object) {
entry:
  call void @free(ptr %object)
  ret void
}
