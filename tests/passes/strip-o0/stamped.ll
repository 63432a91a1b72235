; RUN: opt -passes=strip-o0
define void @f() #0 {
  ret void
}

define void @helper() alwaysinline {
  ret void
}

attributes #0 = { noinline nounwind optnone }
