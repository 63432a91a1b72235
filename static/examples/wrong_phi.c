#include <stdio.h>

int smaller(int a, int b) { return a < b ? a : b; }

int larger(int a, int b) { return a > b ? a : b; }

int main(void) {
  printf("smaller of 4 and 4: %d\n", smaller(4, 4));
  printf("larger of 3 and 8: %d\n", larger(3, 8));
  return 0;
}
