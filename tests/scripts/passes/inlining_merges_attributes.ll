; The caller takes on what the callee's code demands, and keeps only the promises that both make.
; RUN: passwalk opt %s -passes=inline | opt-22 -S -passes=internalize,globaldce -internalize-public-api-list=caller > out.ll && grep -E 'attributes #0 = \{ noimplicitfloat sspstrong "min-legal-vector-width"="256" \}' out.ll
; RUN: passwalk opt %s -passes=inline | grep 'call void @freestanding'
; RUN: passwalk opt %s -passes=inline | grep 'invoke void asm sideeffect unwind'
define void @callee() sspstrong noimplicitfloat "min-legal-vector-width"="256" {
  ret void
}
define void @freestanding() "no-builtins" {
  ret void
}
define void @caller() ssp "min-legal-vector-width"="0" "less-precise-fpmad"="true" {
  call void @callee()
  ret void
}
define void @throws() {
  call void asm sideeffect unwind "call thrower", ""()
  ret void
}
define void @catches() personality ptr @unwinder {
  call void @freestanding()
  invoke void @throws() to label %fine unwind label %thrown
fine:
  ret void
thrown:
  %pad = landingpad { ptr, i32 } catch ptr null
  ret void
}
declare i32 @unwinder(...)
