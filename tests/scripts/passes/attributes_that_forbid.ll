; Each function has an attribute that forbids what the pass would otherwise do.
; RUN: passwalk opt %s -passes=sandbox-vectorizer --explain > out.ll 2> said && ! grep '<2 x' out.ll && grep noimplicitfloat said
; RUN: passwalk opt %s -passes=tailcallelim --explain > out.ll 2> said && ! grep 'tail call' out.ll && grep disable-tail-calls said
; RUN: passwalk opt %s -passes=simplifycfg > out.ll && ! grep select out.ll && grep 'invoke void @quiet' out.ll && grep 'ret i32 3' out.ll
; RUN: passwalk opt %s -passes=gvn | grep 'load i8, ptr %p'
@shared = global i32 0
define void @kernel(ptr %p) noimplicitfloat {
  %q = getelementptr i64, ptr %p, i64 1
  store i64 0, ptr %p
  store i64 0, ptr %q
  ret void
}
define void @traced() "disable-tail-calls"="true" {
  call void @quiet()
  ret void
}
define i32 @watched(i1 %c) sanitize_thread {
entry:
  br i1 %c, label %read, label %end
read:
  %value = load i32, ptr @shared
  br label %end
end:
  %r = phi i32 [ %value, %read ], [ 0, %entry ]
  ret i32 %r
}
define void @catches_faults() personality ptr @__C_specific_handler {
  invoke void @quiet() to label %fine unwind label %dispatch
fine:
  ret void
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch [ptr null]
  catchret from %pad to label %fine
}
define i32 @only_a_string() {
  call void @quiet() "noreturn"
  ret i32 3
}
define i8 @at_zero(ptr %p) null_pointer_is_valid {
  %is_zero = icmp eq ptr %p, null
  br i1 %is_zero, label %read, label %end
read:
  %byte = load i8, ptr %p
  ret i8 %byte
end:
  ret i8 0
}
declare void @quiet() nounwind
declare i32 @__C_specific_handler(...)
