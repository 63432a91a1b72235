; The two classic ways to go wrong when leaving SSA form.

@format = private constant [10 x i8] c"%d %d %d\0A\00"
declare i32 @printf(ptr, ...)

define i32 @swap(i32 %x, i32 %y, i32 %n) {
entry:
  br label %loop
loop:
  %a = phi i32 [ %x, %entry ], [ %b, %body ]
  %b = phi i32 [ %y, %entry ], [ %a, %body ]
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %again = icmp slt i32 %i, %n
  br i1 %again, label %body, label %exit
body:
  %next = add i32 %i, 1
  br label %loop
exit:
  %difference = sub i32 %a, %b
  ret i32 %difference
}

define i32 @lost(i32 %n) {
entry:
  br label %loop
loop:
  %old = phi i32 [ 1, %entry ], [ %new, %loop ]
  %new = mul i32 %old, 7
  %again = icmp slt i32 %new, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %old
}

define i32 @main() {
  %odd = call i32 @swap(i32 10, i32 3, i32 5)
  %even = call i32 @swap(i32 10, i32 3, i32 4)
  %power = call i32 @lost(i32 100)
  call i32 (ptr, ...) @printf(ptr @format, i32 %odd, i32 %even, i32 %power)
  ret i32 0
}
