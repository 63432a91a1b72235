; An allocation that gets no pool gets a reason.
; RUN: passwalk opt %s -passes=poolalloc --explain > said 2>&1 && for words in 'truncated.*may cut the pointer short' 'leave object on malloc' 'leave copy on malloc' 'nothing that runs calls it'; do grep -q "$words" said || { echo "$words"; exit 1; }; done
declare i32 @malloc(...)
declare ptr @calloc(i64, i64)
declare ptr @_Znwm(i64)
declare ptr @strdup(ptr)

define internal ptr @unused() {
  %never = call ptr @calloc(i64 1, i64 8)
  ret ptr %never
}

define i32 @main(i32 %count, ptr %arguments) {
  %address = call i32 (...) @malloc(i32 8)
  %truncated = inttoptr i32 %address to ptr
  %object = call ptr @_Znwm(i64 8)
  %name = load ptr, ptr %arguments
  %copy = call ptr @strdup(ptr %name)
  ret i32 0
}
