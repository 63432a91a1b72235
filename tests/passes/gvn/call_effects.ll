; RUN: opt -passes=gvn
; What a call may write comes from its attributes, in either spelling, on the call or on the callee.
; Every load that is named %known goes, and every one that is named %kept stays.
@g = global i32 0
@h = global i32 0

declare void @reads() memory(read)
declare void @reads_in_old_words() readonly
declare void @writes_argument(ptr) memory(read, argmem: readwrite)
declare void @writes_argument_in_old_words(ptr) argmemonly
declare void @unknown()
declare void @use(i32) inaccessiblememonly
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @attributes() {
  store i32 1, ptr @g
  call void @reads()
  call void @reads_in_old_words()
  call void @unknown() memory(none)
  call void @writes_argument(ptr @h)
  call void @writes_argument_in_old_words(ptr @h)
  call void @llvm.memcpy.p0.p0.i64(ptr @h, ptr @g, i64 4, i1 false)
  %known = load i32, ptr @g
  call void @use(i32 %known)
  call void @writes_argument(ptr @g)
  %kept = load i32, ptr @g
  call void @use(i32 %kept)
  call void @reads() [ "anything"() ]
  %kept2 = load i32, ptr @g
  call void @use(i32 %kept2)
  call void asm sideeffect "", "~{memory}"()
  %kept3 = load i32, ptr @g
  call void @use(i32 %kept3)
  ret void
}
