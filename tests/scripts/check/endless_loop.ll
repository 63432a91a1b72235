; A program that ended at once and now runs for ever has changed.
; RUN: passwalk run %s
; RUN: passwalk opt %s -passes=wrong-swap-phi --check --run-fuel 100000 -disable-output 2> said; test $? = 1 && grep "at step 1: reorder %done" said
define i32 @main() {
entry:
  br i1 true, label %a, label %b
a:
  br label %join
b:
  br label %join
join:
  %done = phi i1 [ true, %a ], [ false, %b ]
  br label %wait
wait:
  br i1 %done, label %end, label %wait
end:
  ret i32 0
}
