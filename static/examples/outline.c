#include <stdio.h>

struct account { long balance, fees, moves; };
static long total_moves;

void deposit(struct account *a, long amount) {
  a->balance += amount;
  a->fees += 200;
  a->moves += 1;
  total_moves += 1;
}

void withdraw(struct account *a, long amount) {
  a->balance -= amount;
  a->fees += 350;
  a->moves += 1;
  total_moves += 1;
}

void add_interest(struct account *a) {
  a->balance += a->balance >> 6;
  a->fees += 500;
  a->moves += 1;
  total_moves += 1;
}

void report(struct account *a) {
  printf("%ld after %ld moves\n", a->balance - a->fees, a->moves);
  withdraw(a, 1000);
  printf("%ld after %ld moves\n", a->balance - a->fees, a->moves);
  add_interest(a);
  printf("%ld after %ld moves\n", a->balance - a->fees, a->moves);
}

int main(void) {
  struct account savings = {0, 0, 0};
  for (int day = 0; day < 2000; day++)
    deposit(&savings, 900);
  for (int month = 0; month < 12; month++)
    report(&savings);
  return 0;
}
