#include <stdio.h>

int sum(int n) {
  int total = 0;
  for (int i = 0; i < n; i++)
    total += i * 8;
  return total;
}

int main(void) {
  printf("%d\n", sum(100));
}
