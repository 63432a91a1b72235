// Many globals under many levels of calls: the order of their allocations is not followed all the
// way up, so their frees stay.
// RUN: { cat %s; echo 'void f0(void) {'; for i in $(seq 100); do echo "RENEW(g$i)"; done; echo '}'; for i in $(seq 150); do echo "void f$i(void) { f$((i - 1))(); }"; done; } > a.c && passwalk opt a.c -passes=mem2reg,poolalloc --explain -o a.ll 2>&1 | grep -c 'keeps every free' && test $(grep -c 'call.*@poolfree_any(ptr @' a.ll) = 100 && passwalk run a.ll
#include <stdlib.h>
#define RENEW(name) static int *name; free(name); name = malloc(sizeof *name); *name = 1;
void f150(void);
int main(void) { f150(), f150(); }
