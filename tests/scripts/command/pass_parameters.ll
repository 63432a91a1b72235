; A parameter that nobody knows is an error, and one that only LLVM has gets a note.
; RUN: ! passwalk opt %s '-passes=mem2reg<banana>' 2> said && grep "no parameter 'banana'; it takes none" said
; RUN: ! passwalk opt %s '-passes=function<banana>(dce)' 2> said && grep banana said
; RUN: ! passwalk opt %s '-passes=mem2reg<modify-cfg>'
; RUN: ! passwalk opt %s '-passes=instcombine<max-iterations=many>'
; RUN: ! passwalk opt %s '-passes=gvn<das>' 2> said && grep "nearest is 'dsa'" said
; RUN: passwalk opt %s '-passes=sroa<modify-cfg>,gvn<no-pre;dsa>' -disable-output 2>&1 | grep -c 'no effect' | grep -x 2
; RUN: for pass in $(opt-22 --print-passes | grep -E '^  (sroa|gvn|instcombine|simplifycfg|licm|loop-rotate|loop-unroll|early-cse|inline|function-attrs|globaldce)<'); do passwalk opt %s "-passes=${pass//=N/=1}" -disable-output || exit; done
; RUN: passwalk opt %s -passes=dce -inline-threshold=9 -disable-output 2>&1 | grep 'inline-threshold has no effect'
;
; A name is suggested only if it is near.
; RUN: ! passwalk opt %s -passes=mem3reg 2> said && grep "nearest is 'mem2reg'" said
; RUN: ! passwalk opt %s -passes=memcpyopt 2> said && ! grep nearest said
; RUN: ! passwalk opt %s '-passes=print<memoryssa>' 2> said && grep 'print<domtree>' said
define i32 @main() {
  ret i32 0
}
