; Each function is one thing that selection should do in few instructions.

define i32 @indexed_load(ptr %array, i64 %index, i32 %sum) {
  %next = add i64 %index, 1
  %address = getelementptr i32, ptr %array, i64 %next
  %element = load i32, ptr %address
  %result = add i32 %sum, %element
  ret i32 %result
}

define i32 @load_stays_before_store(ptr %first, ptr %second, i32 %sum) {
  %old = load i32, ptr %first
  store i32 0, ptr %second
  %result = sub i32 %sum, %old
  ret i32 %result
}

define void @update_in_place(ptr %counter) {
  %old = load i64, ptr %counter
  %new = add i64 %old, 5
  store i64 %new, ptr %counter
  ret void
}

define i32 @divide_by_ten(i32 %x) {
  %result = udiv i32 %x, 10
  ret i32 %result
}

declare void @callee()

define void @fused_branch_and_tail_call(ptr %flags) {
  %word = load i32, ptr %flags
  %bit = and i32 %word, 4
  %is_set = icmp ne i32 %bit, 0
  br i1 %is_set, label %yes, label %no
yes:
  tail call void @callee()
  br label %no
no:
  ret void
}

define <8 x float> @vectors(<8 x float> %x, ptr %address) {
  %y = load <8 x float>, ptr %address, align 4
  %sum = fadd <8 x float> %x, %y
  ret <8 x float> %sum
}
