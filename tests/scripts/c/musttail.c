// Two million calls deep, which no stack holds.
// RUN: passwalk opt %s | opt-22 -passes=verify -disable-output
// RUN: passwalk asm %s -O0 -o a.s && cc a.s && ./a.out
// RUN: passwalk asm %s -O2 -o a.s && cc a.s && ./a.out
// RUN: passwalk run %s -DDEPTH=100
#ifndef DEPTH
#define DEPTH 2000000
#endif
static long total;
_Bool odd(long n, char tag);
_Bool (*volatile next)(long, char) = odd;
_Bool even(long n, char tag) {
  if (n == 0) return 1;
  [[clang::musttail]] return next(n - 1, tag);
}
_Bool odd(long n, char tag) {
  if (n == 0) return 0;
again:
  __attribute__((musttail)) return even(n - 1, tag);
}
void count(long n) {
  total++;
  if (n > 1) __attribute__((musttail)) return count(n - 1);
}
int main(void) {
  count(DEPTH);
  return !even(DEPTH, 'x') || total != DEPTH;
}
