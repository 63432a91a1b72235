define void @f(i32 x) {
  ret void
}

define void @g() {
  ret void

defin void @h() {
  ret void
}

declare void @i() nounwnd
declare void @j() {
}

define void @k() {
  ret void
