; RUN: opt -passes=gvn
@g = global i32 0

declare void @use(i32, i1, ptr)

define void @branch(i32 %x, i32 %y, ptr %p) {
entry:
  %three = icmp eq i32 %x, 3
  %less = icmp slt i32 %y, %x
  %is_g = icmp eq ptr %p, @g
  %two = and i1 %three, %is_g
  %all = select i1 %two, i1 %less, i1 false
  br i1 %all, label %then, label %else
then:
  %opposite = icmp sle i32 %x, %y
  call void @use(i32 %x, i1 %opposite, ptr %p)
  ret void
else:
  call void @use(i32 %x, i1 %less, ptr %p)
  ret void
}

; Two cases lead to %shared, so neither is known there.
define i32 @switch(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 1, label %one
                                i32 2, label %shared
                                i32 3, label %shared ]
one:
  ret i32 %x
shared:
  ret i32 %x
other:
  ret i32 %x
}

define i32 @twin_phis(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %then, label %end
then:
  br label %end
end:
  %a = phi i32 [ %x, %entry ], [ %y, %then ]
  %b = phi i32 [ %y, %then ], [ %x, %entry ]
  %product = mul i32 %a, %b
  ret i32 %product
}
