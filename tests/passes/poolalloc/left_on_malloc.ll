; RUN: opt -passes=poolalloc
; With no main, nothing here gets a pool, and each structure has its own reason.
@kept = internal global ptr null

declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare ptr @aligned_alloc(i64, i64)
declare void @free(ptr)
declare void @unknown(ptr)

define ptr @returned() {
  %result = call ptr @malloc(i64 8)
  ret ptr %result
}

define void @handed_out() {
  %gift = call ptr @malloc(i64 8)
  call void @unknown(ptr %gift)
  ret void
}

define void @stored() {
  %item = call ptr @malloc(i64 8)
  store ptr %item, ptr @kept
  ret void
}

define void @single() {
  %buffer = call ptr @malloc(i64 8)
  %grown = call ptr @realloc(ptr %buffer, i64 80)
  call void @free(ptr %grown)
  ret void
}

define weak ptr @replaceable() {
  %made = call ptr @malloc(i64 8)
  ret ptr %made
}

define void @other_allocator() {
  %aligned = call ptr @aligned_alloc(i64 64, i64 64)
  %plain = call ptr @malloc(i64 8)
  %either = select i1 true, ptr %aligned, ptr %plain
  call void @free(ptr %either)
  ret void
}
