#include <stdio.h>

enum { N = 1000 };

// The arrays may overlap, which is checked at run time.
void saxpy(int n, float a, float *x, float *y) {
  for (int i = 0; i < n; i++)
    y[i] += a * x[i];
}

// Each lane keeps a sum of its own, and a mask stands for the branch.
int sum_of_positive(int n, int *a) {
  int sum = 0;
  for (int i = 0; i < n; i++)
    if (a[i] > 0)
      sum += a[i];
  return sum;
}

// The distance of the dependence allows four lanes.
void echo(int n, int *a) {
  for (int i = 4; i < n; i++)
    a[i] = a[i - 4] + 1;
}

// Each iteration needs what the one before has stored.
void chain(int n, int *a) {
  for (int i = 1; i < n; i++)
    a[i] = a[i - 1] ^ i;
}

float x[N], y[N];
int a[N];

int main(void) {
  for (int i = 0; i < N; i++)
    x[i] = i;
  saxpy(N, 2, x, y);
  chain(N, a);
  echo(N, a);
  printf("%d %d\n", (int)y[N - 1], sum_of_positive(N, a));
}
