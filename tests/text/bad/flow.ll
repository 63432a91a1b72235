define void @falls_through() {
entry:
  %a = add i32 1, 2
next:
  ret void
}

define void @loops_to_entry() {
entry:
  br label %entry
}

define i32 @dominance(i1 %c) {
entry:
  %early = add i32 %late, 1
  %late = add i32 %late, 1
  br i1 %c, label %then, label %join
then:
  %x = add i32 1, 2
  br label %join
join:
  ret i32 %x
}

define void @phis(i32 %x) {
entry:
  switch i32 %x, label %side [ i32 0, label %join
                               i32 1, label %join ]
side:
  br label %join
join:
  %missing = phi i32 [ 0, %entry ], [ 0, %entry ]
  %once = phi i32 [ 0, %entry ], [ 1, %side ]
  %differing = phi i32 [ 0, %entry ], [ 1, %entry ], [ 2, %side ]
  %stranger = phi i32 [ 0, %join ]
  ret void
}

define void @late_phi() {
entry:
  br label %next
next:
  %a = add i32 1, 2
  %b = phi i32 [ 0, %entry ]
  ret void
}

define void @empty() {
}
