#include <stdio.h>

int clamp(int x) {
  int limit = 16 * 16 - 1;
  int checked = 1;
  if (checked && x > limit)
    x = limit;
  return x * 4;
}

int main(void) {
  printf("%d %d\n", clamp(10), clamp(1000));
}
