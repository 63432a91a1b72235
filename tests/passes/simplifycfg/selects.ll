; RUN: opt -passes=simplifycfg
define i32 @diamond(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %else, !prof !0
then:
  %up = add nsw i32 %x, 1
  br label %join
else:
  %down = sub i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %up, %then ], [ %down, %else ]
  ret i32 %r
}

define i32 @may_trap(i32 %x, i32 %y) {
entry:
  %safe = icmp ne i32 %y, 0
  br i1 %safe, label %divide, label %join
divide:
  %q = udiv i32 %x, %y
  br label %join
join:
  %r = phi i32 [ %q, %divide ], [ 0, %entry ]
  ret i32 %r
}

@g = global i32 0

; The promise !noundef held only where the load used to run.
define i32 @loses_promise(i1 %c) {
entry:
  br i1 %c, label %read, label %join
read:
  %v = load i32, ptr @g, !noundef !{}
  br label %join
join:
  %r = phi i32 [ %v, %read ], [ 0, %entry ]
  ret i32 %r
}

define i32 @predictable(i1 %c, i32 %x) {
entry:
  br i1 %c, label %rare, label %join, !prof !1
rare:
  %y = mul i32 %x, 3
  br label %join
join:
  %r = phi i32 [ %y, %rare ], [ %x, %entry ]
  ret i32 %r
}

!0 = !{!"branch_weights", i32 3, i32 5}
!1 = !{!"branch_weights", i32 1, i32 2000}
