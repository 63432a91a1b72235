#include <stdio.h>

unsigned collatz(unsigned n) {
  unsigned steps = 0;
  while (n != 1) {
    if (n % 2 == 0)
      n = n / 2;
    else
      n = 3 * n + 1;
    steps++;
  }
  return steps;
}

int main(void) {
  printf("%u steps\n", collatz(27));
}
