@declared = external global i32
@common = common global i32 1
@secret = private hidden global i32 0
@far = addrspace(1) global i32 0
@near = global ptr @far
@field = global ptr getelementptr ({ i8 }, ptr @common, i32 0, i32 1)
@dangling = alias i32, ptr @declared
@one = alias i32, ptr @other
@other = alias i32, ptr @one

declare internal void @no_body()

define void @llvm.mine() {
  ret void
}
