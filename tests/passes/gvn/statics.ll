; RUN: opt -passes=gvn

@private = internal global [2 x i32] zeroinitializer
@stored = internal global [2 x i32] zeroinitializer
@passed = internal global i32 0
@listed = internal global i32 0
@public = global i32 0
@list = global [1 x ptr] [ptr @listed]

define void @others(i64 %i) {
  %cell = getelementptr i32, ptr @private, i64 %i
  store i32 0, ptr %cell
  %given = getelementptr i32, ptr getelementptr (i8, ptr @stored, i64 4), i64 %i
  store ptr %given, ptr @list
  %result = call i32 @use_passed(ptr nocapture @passed)
  ret void
}

; Forwarded: no pointer can reach it.
define i32 @use_private(ptr %p) {
  store i32 1, ptr @private
  store i32 2, ptr %p
  %again = load i32, ptr @private
  ret i32 %again
}

; Stays: its address is stored.
define i32 @use_stored(ptr %p) {
  store i32 1, ptr @stored
  store i32 2, ptr %p
  %again = load i32, ptr @stored
  ret i32 %again
}

; Stays: a callee has its address for a while.
define i32 @use_passed(ptr %p) {
  store i32 1, ptr @passed
  store i32 2, ptr %p
  %again = load i32, ptr @passed
  ret i32 %again
}

; Stays: an initializer has its address.
define i32 @use_listed(ptr %p) {
  store i32 1, ptr @listed
  store i32 2, ptr %p
  %again = load i32, ptr @listed
  ret i32 %again
}

; Stays: other modules know it.
define i32 @use_public(ptr %p) {
  store i32 1, ptr @public
  store i32 2, ptr %p
  %again = load i32, ptr @public
  ret i32 %again
}
