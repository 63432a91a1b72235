#include <stdio.h>

int is_prime(int n) {
  for (int divisor = 2; divisor * divisor <= n; divisor++)
    if (n % divisor == 0)
      return 0;
  return 1;
}

int main(void) {
  int primes = 0;
  for (int n = 2; n < 1000; n++)
    if (is_prime(n))
      primes++;
  printf("%d primes below 1000\n", primes);
  return 0;
}
