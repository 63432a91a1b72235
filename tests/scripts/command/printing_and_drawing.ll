; What courses tell students to type.
; RUN: passwalk opt %s -passes=dot-cfg -disable-output && dot -Tsvg .main.dot | grep alloca && test $(ls -A | wc -l) = 2
; RUN: passwalk opt %s -passes=mem2reg,dot-cfg,reg2mem -disable-output && ! grep alloca .main.dot && grep phi .main.dot
; RUN: passwalk opt %s -dot-cfg-only -disable-output && ! grep alloca .main.dot && grep loop .main.dot
; RUN: passwalk opt %s -passes=dot-dom,dot-dom-only,dot-post-dom,dot-post-dom-only,dot-callgraph -disable-output && dot -Tsvg {,post}dom{,only}.main.dot callgraph.dot > /dev/null
; RUN: passwalk opt %s '-passes=print<domtree>' -disable-output 2>&1 | grep -F '[3] %done'
; RUN: passwalk opt %s '-passes=print<postdomtree>' -disable-output 2>&1 | grep -F '[3] %entry'
; RUN: passwalk opt %s '-passes=print<domfrontier>' -disable-output 2>&1 | grep 'BB %loop is: %loop'
; RUN: passwalk opt %s '-passes=print<loops>' -disable-output 2>&1 | grep 'depth 1 containing: %loop<header><latch><exiting>'
; RUN: passwalk opt %s -passes=print-callgraph -disable-output 2>&1 | grep 'calls function @"../up"'
; RUN: passwalk opt %s -passes=mem2reg,print,reg2mem -disable-output 2>&1 | opt-22 -S | grep phi
; RUN: passwalk opt %s -passes=mem2reg,globaldce -print-after-all -disable-output 2>&1 | grep -c 'IR Dump After' | grep -x 3
; RUN: passwalk opt %s -passes=mem2reg,dce -print-before=dce -filter-print-funcs=main -disable-output 2> said && grep -x '; ... IR Dump Before dce on main ...' said && grep phi said && test $(grep -c Dump said) = 1
; RUN: passwalk opt %s -passes=mem2reg -print-after-all -print-module-scope -disable-output 2>&1 | opt-22 -passes=verify -disable-output
; RUN: passwalk opt %s -passes=mem2reg,dce -print-changed -disable-output 2> said && grep 'At Start' said && grep 'After mem2reg on main \*' said && grep 'After dce on main omitted' said
; RUN: passwalk opt %s -passes=mem2reg,dce -print-changed=diff-quiet -disable-output 2> said && grep '^-.*alloca' said && grep '^+.*phi' said && ! grep omitted said
; RUN: passwalk opt %s -o out.bc 2>&1 | grep -i text
define i32 @main() {
entry:
  %slot = alloca i32
  store i32 0, ptr %slot
  br label %loop
loop:
  %old = load i32, ptr %slot
  %new = add i32 %old, 1
  store i32 %new, ptr %slot
  %again = call i1 @"../up"()
  br i1 %again, label %loop, label %done
done:
  ret i32 %new
}
define i1 @"../up"() {
  ret i1 false
}
