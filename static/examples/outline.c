#include <stdio.h>

struct account { long balance, fees, moves; };
static long all_moves, all_fees;

void deposit(struct account *a, long amount) {
  a->balance += amount;
  all_moves += 1;
  a->fees += 200;
  all_fees += a->fees;
}

void withdraw(struct account *a, long amount) {
  a->balance -= amount;
  all_moves += 1;
  a->fees += 350;
  all_fees += a->fees;
}

void set_balance(struct account *a, long amount) {
  a->balance = amount;
  all_moves += 1;
  a->fees += 500;
  all_fees += a->fees;
}

void report(struct account *a) {
  a->moves += 3;
  withdraw(a, 1000);
  printf("%ld after %ld moves\n", a->balance - a->fees, a->moves);
  withdraw(a, 40);
  printf("%ld after %ld moves\n", a->balance - a->fees, a->moves);
  set_balance(a, 90000);
  printf("%ld after %ld moves\n", a->balance - a->fees, a->moves);
}

int main(void) {
  struct account savings = {0, 0, 0};
  for (int day = 0; day < 2000; day++)
    deposit(&savings, 900);
  for (int month = 0; month < 12; month++)
    report(&savings);
  printf("%ld in fees over %ld moves\n", all_fees, all_moves);
  return 0;
}
