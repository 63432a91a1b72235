// RUN: passwalk asm %s -passes=machine-outliner,mem2reg -o out.s 2>errors && grep 'warning: mem2reg changes the IR after machine-outliner' errors
// RUN: passwalk asm %s -passes=machine-outliner,mem2reg --outline -o out.s 2>errors && test ! -s errors && grep OUTLINED out.s

volatile int a, b, c, d;
#define FUNCTION(name, result) int name(int x) { a = 1; b = 2; c = 3; d = 4; return x + result; }
FUNCTION(f, 1)
FUNCTION(g, 2)
FUNCTION(h, 3)
