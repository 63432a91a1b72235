; RUN: opt -passes=gvn<dsa>
; Every load that is named %known goes, and every one that is named %kept stays.
@stash = internal global ptr null

declare ptr @malloc(i64)
declare i32 @putchar(i32) memory(inaccessiblemem: readwrite)

define void @apart(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %known = load i32, ptr %p
  call i32 @putchar(i32 %known)
  ret void
}

define void @once_the_same(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %kept = load i32, ptr %p
  call i32 @putchar(i32 %kept)
  ret void
}

; One node, but two of its fields.
define void @fields(ptr %p, ptr %q) {
  %second = getelementptr i8, ptr %q, i64 4
  store i32 1, ptr %p
  store i32 2, ptr %second
  %known = load i32, ptr %p
  call i32 @putchar(i32 %known)
  ret void
}

define void @write(ptr %p) {
  store i32 3, ptr %p
  ret void
}

define void @calls(ptr %p, ptr %q) {
  store i32 1, ptr %p
  call void @write(ptr %q)
  %known = load i32, ptr %p
  call i32 @putchar(i32 %known)
  call void @write(ptr %p)
  %kept = load i32, ptr %p
  call i32 @putchar(i32 %kept)
  ret void
}

define void @write_stashed() {
  %p = load ptr, ptr @stash
  store i32 4, ptr %p
  ret void
}

define void @stashed(ptr %p) {
  store i32 1, ptr %p
  call void @write_stashed()
  %kept = load i32, ptr %p
  call i32 @putchar(i32 %kept)
  ret void
}

define i32 @main() {
  %a = call ptr @malloc(i64 8)
  %b = call ptr @malloc(i64 8)
  %c = call ptr @malloc(i64 8)
  store ptr %c, ptr @stash
  call void @apart(ptr %a, ptr %b)
  call void @apart(ptr %b, ptr %a)
  call void @once_the_same(ptr %a, ptr %b)
  call void @once_the_same(ptr %a, ptr %a)
  call void @fields(ptr %a, ptr %a)
  call void @calls(ptr %a, ptr %b)
  call void @stashed(ptr %c)
  ret i32 0
}
