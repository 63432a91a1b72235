; RUN: opt -passes=simplifycfg
declare void @abort() noreturn
declare i32 @calm() nounwind
declare i32 @personality(...)

define i32 @after_abort(i1 %c) {
entry:
  br i1 %c, label %fail, label %done
fail:
  call void @abort()
  br label %done
done:
  %r = phi i32 [ 1, %fail ], [ 0, %entry ]
  ret i32 %r
}

define i32 @never_throws() personality ptr @personality {
entry:
  %r = invoke i32 @calm() to label %done unwind label %handler
handler:
  %state = phi i32 [ 1, %entry ]
  %pad = landingpad { ptr, i32 } cleanup
  ret i32 %state
done:
  ret i32 %r
}

define i32 @promise(i1 %c) {
entry:
  br i1 %c, label %never, label %done
never:
  unreachable
done:
  ret i32 0
}
