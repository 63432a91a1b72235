#include <stdio.h>

int scale(int x) {
  int level = 2;
  int verbose = level > 3;
  int unused = x * x;
  if (verbose)
    printf("scaling %d\n", x);
  if (level == 2)
    x = x + x;
  else
    x = x / level;
  return x;
}

int main(void) {
  printf("%d\n", scale(21));
}
