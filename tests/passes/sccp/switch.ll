; RUN: opt -passes=sccp
@table = constant [3 x i32] [i32 4, i32 5, i32 6]

define i32 @repeated_edges(i32 %x, i1 %c) {
entry:
  %nothing = and i32 %x, 0
  %slot = getelementptr i32, ptr @table, i32 %nothing
  %key = load i32, ptr %slot
  switch i32 %key, label %spin [
    i32 4, label %join
    i32 5, label %join
  ]
spin:
  %count = phi i32 [ %x, %entry ], [ %more, %spin ]
  %more = add i32 %count, 1
  br i1 %c, label %spin, label %join
join:
  %r = phi i32 [ 10, %entry ], [ 10, %entry ], [ %more, %spin ]
  ret i32 %r
}

define i32 @both_run(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %two_values = phi i32 [ 1, %entry ], [ 2, %then ]
  %one_value = phi i32 [ undef, %entry ], [ 2, %then ]
  %r = mul i32 %two_values, %one_value
  ret i32 %r
}
