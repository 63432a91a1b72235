; RUN: opt -passes=globaldce
$pair = comdat any

@table = internal constant [1 x ptr] [ptr @in_table]
@dead_table = internal constant [1 x ptr] [ptr @ping]
@kept_by_list = internal global i32 0
@llvm.used = appending global [1 x ptr] [ptr @kept_by_list], section "llvm.metadata"
@partner = linkonce_odr global i32 0, comdat($pair)

declare void @never_called()

define internal void @in_table() {
  ret void
}

define internal void @ping() {
  call void @pong()
  ret void
}

define internal void @pong() {
  call void @never_called()
  call void @ping()
  ret void
}

define linkonce_odr void @pair() comdat {
  ret void
}

define void @root() {
  call void @pair()
  %f = load ptr, ptr @table
  call void %f(), !callees !0
  ret void
}

!0 = !{ptr @in_table, ptr @ping}
