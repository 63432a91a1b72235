; RUN: opt -passes=poolalloc<all>
; A global pool has no lock.
@last = internal global ptr null

declare ptr @malloc(i64)
declare i32 @pthread_create(ptr, ptr, ptr, ptr)
declare i32 @pthread_join(i64, ptr)

define internal ptr @work(ptr %unused) {
  %item = call ptr @malloc(i64 8)
  store atomic ptr %item, ptr @last seq_cst, align 8
  ret ptr null
}

define i32 @main() {
  %thread = alloca i64
  call i32 @pthread_create(ptr %thread, ptr null, ptr @work, ptr null)
  call ptr @work(ptr null)
  %id = load i64, ptr %thread
  %status = call i32 @pthread_join(i64 %id, ptr null)
  ret i32 %status
}
