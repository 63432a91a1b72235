#include <stdio.h>

void read_number(int *into);

int average(int count) {
  int total = 0;
  int number;
  for (int i = 0; i < count; i++) {
    read_number(&number);
    total += number;
  }
  return total / count;
}

void read_number(int *into) {
  static int last;
  *into = last += 10;
}

int main(void) {
  printf("%d\n", average(5));
}
