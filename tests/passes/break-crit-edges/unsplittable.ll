; RUN: opt -passes=break-crit-edges
; Edges to a landing pad and from an indirectbr stay. An invoke's normal edge can be split.
declare i32 @work()
declare i32 @__gxx_personality_v0(...)

define i32 @twice(i1 %again) personality ptr @__gxx_personality_v0 {
entry:
  br i1 %again, label %first, label %second
first:
  %a = invoke i32 @work() to label %done unwind label %pad
second:
  %b = invoke i32 @work() to label %done unwind label %pad
done:
  %result = phi i32 [ %a, %first ], [ %b, %second ]
  ret i32 %result
pad:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
}

define void @dispatch(ptr %to) {
  indirectbr ptr %to, [label %1, label %2]
1:
  br label %2
2:
  ret void
}
