; RUN: opt -passes=poolalloc<all>
; An invoke carries a pool, and the pool ends on the way out of a cleanup too.
declare ptr @malloc(i64)
declare i32 @__gxx_personality_v0(...)

define internal ptr @make() {
  %object = call ptr @malloc(i64 8)
  ret ptr %object
}

define void @use() personality ptr @__gxx_personality_v0 {
entry:
  %object = invoke ptr @make() to label %made unwind label %cleanup
made:
  store i64 1, ptr %object
  ret void
cleanup:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}
