%sum = add i32 1, 2
ret i32 %sum
