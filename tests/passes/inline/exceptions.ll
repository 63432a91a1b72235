; RUN: opt -passes=inline
@kind = external constant ptr

declare i32 @may_throw()
declare void @clean_up() nounwind
declare i32 @personality(...)

define internal i32 @guarded() personality ptr @personality {
entry:
  %first = call i32 @may_throw()
  %second = invoke i32 @may_throw() to label %done unwind label %cleanup
done:
  %sum = add i32 %first, %second
  ret i32 %sum
cleanup:
  %inner = landingpad { ptr, i32 } cleanup
  call void @clean_up()
  resume { ptr, i32 } %inner
}

define internal i32 @calm() {
  ret i32 1
}

define i32 @catches() personality ptr @personality {
entry:
  %a = invoke i32 @guarded() to label %next unwind label %handler
next:
  %b = invoke i32 @may_throw() to label %done unwind label %handler
done:
  ret i32 %b
handler:
  %progress = phi i32 [ 0, %entry ], [ %a, %next ]
  %outer = landingpad { ptr, i32 } catch ptr @kind
  %selector = extractvalue { ptr, i32 } %outer, 1
  %r = add i32 %progress, %selector
  ret i32 %r
}

define i32 @has_no_personality() {
  %r = call i32 @guarded()
  ret i32 %r
}

define i32 @loses_its_handler() personality ptr @personality {
entry:
  %a = invoke i32 @calm() to label %done unwind label %handler
done:
  %r = phi i32 [ %a, %entry ], [ %state, %handler ]
  ret i32 %r
handler:
  %state = phi i32 [ 7, %entry ]
  %pad = landingpad { ptr, i32 } cleanup
  br label %done
}
