#include <stdio.h>

int perimeter(int a, int b, int c) { return a + b + c; }

int balance(int debt, int sales, int grants) { return debt + sales + grants; }

int main(void) {
  printf("perimeter: %d\n", perimeter(3, 4, 5));
  printf("balance: %d\n", balance(-2000000000, 1500000000, 1000000000));
  return 0;
}
