; RUN: opt -passes=inline
%pair = type { i32, i32 }

; It writes to its own copy, which the caller must not see.
define internal i32 @scribble(ptr byval(%pair) align 16 %p) {
  %old = load i32, ptr %p
  store i32 99, ptr %p
  ret i32 %old
}

define internal i32 @ignores_rest(i32 %first, ...) {
  ret i32 %first
}

define internal i32 @reads_rest(i32 %first, ...) {
  %list = alloca [3 x ptr]
  call void @llvm.va_start.p0(ptr %list)
  call void @llvm.va_end.p0(ptr %list)
  ret i32 %first
}

define internal i32 @sized(i32 %n) {
  %cells = alloca i32, i32 %n
  store i32 %n, ptr %cells
  %r = load i32, ptr %cells
  ret i32 %r
}

define weak i32 @replaceable() {
  ret i32 0
}

; The scopes hold within one call, and would be false between two copies.
define internal void @copy(ptr %to, ptr %from) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %v = load i32, ptr %from, !alias.scope !0
  store i32 %v, ptr %to, !noalias !0
  ret void
}

define i32 @main() {
  %mine = alloca %pair, align 16
  %other = alloca i32
  store i32 3, ptr %mine
  %a = call i32 @scribble(ptr byval(%pair) align 16 %mine)
  call void @copy(ptr %other, ptr %mine)
  call void @copy(ptr %mine, ptr %other)
  %b = load i32, ptr %mine
  %c = call i32 (i32, ...) @ignores_rest(i32 %b, double 1.0)
  %d = call i32 (i32, ...) @reads_rest(i32 %c, i32 1)
  %e = call i32 @sized(i32 %d)
  %f = call i32 @replaceable()
  %status = sub i32 %e, %a
  ret i32 %status
}

declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)
declare void @llvm.experimental.noalias.scope.decl(metadata)

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
