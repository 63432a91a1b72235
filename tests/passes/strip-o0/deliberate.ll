; RUN: opt -passes=strip-o0
define void @marked() noinline optnone {
  ret void
}

define void @plain() {
  ret void
}
