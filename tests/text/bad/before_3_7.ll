define i32 @f([2 x i32]* %p) {
  %first = getelementptr [2 x i32]* %p, i32 0, i32 0
  %value = load i32* %first
  ret i32 %value
}

!0 = metadata !{metadata !"clang version 3.4"}
