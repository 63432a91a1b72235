; Only in @plain may a call be taken for the library's, and so be erased when nothing uses it.
; RUN: passwalk opt %s -p dce > out.ll && test "$(grep -c '%kept = ' out.ll)" = "$(grep -c '^  %kept = ' %s)" && ! grep -q '%gone' out.ll
; The program's own allocator may write anything, and the library calls it.
; RUN: passwalk opt %s -p gvn | grep -q '%again = load i32, ptr @count'

@count = global i32 0

declare i64 @strlen(ptr)
declare i32 @strcmp(ptr, ptr) nobuiltin
declare i32 @memcmp(i32)
declare double @floor(double)
declare double @sqrt(double)
declare ptr @strdup(ptr)

define ptr @malloc(i64 %size) {
  store i32 1, ptr @count
  ret ptr null
}

define i32 @allocates(ptr %s) {
  store i32 0, ptr @count
  call ptr @strdup(ptr %s)
  %again = load i32, ptr @count
  ret i32 %again
}

define void @plain(ptr %s, double %x) "no-builtin-memcpy" {
  %gone = call i64 @strlen(ptr %s)
  %gone.too = call double @floor(double %x)
  ret void
}

define void @on_the_call(ptr %s) {
  %kept = call i64 @strlen(ptr %s) nobuiltin
  ret void
}

define void @on_the_callee(ptr %s) {
  %kept = call i32 @strcmp(ptr %s, ptr %s)
  ret void
}

define void @on_the_caller(ptr %s) "no-builtins" {
  %kept = call i64 @strlen(ptr %s)
  ret void
}

define void @by_name(ptr %s) "no-builtin-strlen" {
  %kept = call i64 @strlen(ptr %s)
  ret void
}

define void @bundled(ptr %s) {
  %kept = call i64 @strlen(ptr %s) [ "deopt"() ]
  ret void
}

define void @namesake() {
  %kept = call i32 @memcmp(i32 1)
  ret void
}

define void @strict(double %x) strictfp {
  %kept = call double @floor(double %x) strictfp
  ret void
}

define void @sets_errno(double %x) {
  %kept = call double @sqrt(double %x)
  ret void
}
