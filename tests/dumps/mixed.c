// Makes LLVM inline, delete a loop, drop and promote parameters, and add variables and declarations.
#include <stdio.h>

struct pair { int a, b; };
static int table[10];

static int square(int x, int unused) { return x * x; }

__attribute__((noinline)) static int first(const struct pair *p, int unused) { return p->a + 1; }

__attribute__((noinline)) int sum(const struct pair *pairs, int n, int k) {
  int total = 0;
#pragma clang loop vectorize(disable) unroll(disable)
  for (int i = 0; i < n; i++)
    total += square(pairs[i].a, 3) + k * 7;
  return total;
}

__attribute__((noinline)) int jump(int which) {
  static void *targets[] = {&&one, &&two};
  goto *targets[which & 1];
one:
  return which * 8;
two:
  return which + 5;
}

int main(int argc, char **argv) {
  struct pair pairs[2] = {{argc, 2}, {3, 4}};
  for (int i = 0; i < 10; i++)
    table[i] = 0;
  printf("%d %d\n", sum(pairs, 2, argc) + table[argc], first(pairs + argc, 0) + jump(argc));
  printf("done\n");
}
