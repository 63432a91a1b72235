// A file of rules is a pass, with steps, reasons and links.
// RUN: printf '(mul n 3) => (add (shl n 1) n)  "triple {n}" "Twice {n}, and once more."\n(add r 0) => r # any name\n' >mine.rules && passwalk opt %s mine.rules -passes=mem2reg,mine --explain --check >out.ll 2>said && grep 'mine @main triple %argc: Twice %argc, and once more' said && grep 'of line 2, and r is' said && ! grep '= mul\|warning' out.ll said
// RUN: echo '(mul x 3) => (add (shl x 1) x)' >mine.rules && passwalk opt %s mine.rules -passes=mem2reg,mine >out.ll && passwalk share %s mine.rules -passes=mem2reg,mine | passwalk replay - | cmp - out.ll
// RUN: echo '(mul x 3) => (add (shl x 1) x)' >mine.rules && passwalk opt %s mine.rules -passes=mem2reg,checkpoint-save,mine,checkpoint-rollback --audit | grep 'mul nsw i32 3'
//
// As people save it: a byte order mark, CRLF, tabs, and a word processor's quotes.
// RUN: printf '\xef\xbb\xbf# caf\xe9\r\n\t(mul x 3)=>(add (shl x 1) x)\t\xe2\x80\x9ctriple\xe2\x80\x9d\r\n' >mine.rules && passwalk opt %s mine.rules -passes=mem2reg,mine --explain 2>&1 | grep 'mine @main triple:'
//
// A wrong rule gets its counterexample, and the behaviour check names its step.
// RUN: echo '(sdiv x 2) => (ashr x 1)' >mine.rules && ! passwalk opt %s mine.rules -passes=mem2reg,mine --check 2>said && grep 'this rule is wrong: with x = i4 -7, the left side gives i4 -3 and the right side gives i4 -4' said && grep 'changes the behaviour' said
// RUN: echo '(lshr (shl x 24) 24) => (and x 255)' >mine.rules && passwalk opt %s mine.rules -passes=mine 2>&1 | grep 'this rule is wrong: with x = i64'
// RUN: echo '(lshr (shl x 24) 24) if (eq (width x) 32) => (and x 255)' >mine.rules && passwalk opt %s mine.rules -passes=mine 2>said >/dev/null && ! grep . said
// RUN: echo '(sdiv x 2) => (ashr (add x (zext (slt x 0))) 1)' >mine.rules && passwalk opt %s mine.rules -passes=mem2reg,mine --check 2>said | grep ashr && ! grep warning said
// RUN: echo '(add x y) => (fadd x y)' >mine.rules && passwalk opt %s mine.rules -passes=mine 2>&1 | grep 'applied to none'
//
// Rules that never end are stopped and named.
// RUN: printf '(sub x x) => 0\n(mul x 3) => (add (shl x 1) x)\n(add (shl x 1) x) => (mul x 3)\n' >mine.rules && ! passwalk opt %s mine.rules -passes=mem2reg,mine 2>said && grep '(line 2) and .* (line 3) undo each other in @main' said
// RUN: echo '(sdiv x y) => (add (sdiv x y) 0)' >mine.rules && ! passwalk opt %s mine.rules -passes=mem2reg,mine 2>said && grep 'applies to its own result' said
//
// Each mistake has its place and its cause.
// RUN: for line in '(mul x 8 => x' '(mul x 8) => (shl q 3)' '(mull x 8) => x' '(add x) => x' '(add x 1) => (sub r 1)' '(and.nsw x 1) => x' '(add x 0) => x "{y}"' '(add x 0) => x "open' '(pow2 C) => C' '(add|sub x 0|1|2) => x'; do echo "$line"; done >mine.rules; ! passwalk opt %s mine.rules -passes=mine 2>said && test $(grep -c 'mine.rules:' said) = 10 && grep 'mine.rules:1:10' said && grep 'mine.rules:2:19' said && grep 'the nearest is `mul`' said
// RUN: echo >dce.rules && ! passwalk opt %s dce.rules -passes=dce 2>said && grep "there is a pass called 'dce' already; give dce.rules another name" said
// RUN: echo >mine.rules && passwalk opt %s mine.rules 2>&1 | grep 'the pass mine does not run' && ! passwalk opt mine.rules -passes=mine 2>said && grep 'no program' said

int main(int argc, char **argv) {
  int thrice = 3 * argc + 0;
  return (thrice - 10) / 2 + 10;
}
