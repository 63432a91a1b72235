define i32 @sum(i32 %n) {
entry:
  %total = alloca i32
  %i = alloca i32
  store i32 0, ptr %total
  store i32 0, ptr %i
  br label %cond

cond:
  %0 = load i32, ptr %i
  %more = icmp slt i32 %0, %n
  br i1 %more, label %body, label %end

body:
  %1 = load i32, ptr %i
  %scaled = mul nsw i32 %1, 8
  %2 = load i32, ptr %total
  %add = add nsw i32 %2, %scaled
  store i32 %add, ptr %total
  %unused = add i32 %n, 0
  switch i32 2, label %end [
    i32 1, label %cond
    i32 2, label %next
  ]

next:
  %3 = load i32, ptr %i
  %inc = add nsw i32 %3, 1
  store i32 %inc, ptr %i
  br label %cond

end:
  %4 = load i32, ptr %total
  ret i32 %4
}
