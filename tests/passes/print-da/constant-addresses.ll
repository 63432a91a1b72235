; RUN: opt -passes='print<da>'

@table = global [16 x i32] zeroinitializer

; for (i = 0; i < 7; i++) { x = table[8]; y = table[3]; table[i] = x; (table + 9)[i] = y; }
define void @elements() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %beyond = load i32, ptr getelementptr inbounds ([16 x i32], ptr @table, i64 0, i64 8)
  %within = load i32, ptr getelementptr (i8, ptr @table, i64 12)
  %low = getelementptr inbounds i32, ptr @table, i64 %i
  store i32 %beyond, ptr %low
  %high = getelementptr inbounds i32, ptr getelementptr inbounds (i8, ptr @table, i64 36), i64 %i
  store i32 %within, ptr %high
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 7
  br i1 %more, label %loop, label %end
end:
  ret void
}
