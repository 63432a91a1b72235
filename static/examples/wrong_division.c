#include <stdio.h>

int pay_out(int people, int prize, int fee) {
  int paid = 0;
  for (int i = 0; i < people; i++) {
    paid += fee * 2;
    paid += prize / people;
    paid -= fee / 4;
  }
  return paid;
}

int main(void) {
  printf("three winners: %d\n", pay_out(3, 100, 8));
  printf("no winner: %d\n", pay_out(0, 100, 8));
  return 0;
}
