#include <stdio.h>

int total = 3;
static const int limit = 40;
struct pair { int first; float second; };

static int unused(void) { return limit; }

int work(int n, int *out) {
  int sum = 0;
  int dead = n * 7 + 1;
  for (int i = 0; i < n; i++) {
    sum += (n * 8 + 2) + total + i * 10;
    if (sum > 100)
      *out = sum;
  }
  return sum;
}

int main(void) {
  struct pair pair = {0, 1.5f};
  int sum = work(5, &pair.first);
  switch (sum & 3) {
  case 0:
  case 1: puts("low"); break;
  default: pair.second *= 2;
  }
  printf("%d %d %f\n", sum, pair.first, pair.second + (sum < 0 ? unused() : 0));
  return 0;
}
