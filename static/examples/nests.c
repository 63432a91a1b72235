#include <stdio.h>

enum { N = 12 };

// Each element needs the one above it and the one to its left.
void paths(int grid[N][N]) {
  for (int i = 1; i < N; i++)
    for (int j = 1; j < N; j++)
      grid[i][j] = grid[i - 1][j] + grid[i][j - 1] + 1;
}

// The distance grows from one iteration to the next.
void spread(int *a) {
  for (int i = 0; i < N / 2; i++)
    a[2 * i] = a[i] + 1;
}

// Only the innermost loop carries a dependence.
void multiply(int (*restrict c)[N], int a[N][N], int b[N][N]) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      for (int k = 0; k < N; k++)
        c[i][j] += a[i][k] % 7 * b[k][j];
}

int grid[N][N], product[N][N];

int main(void) {
  paths(grid);
  spread(grid[0]);
  multiply(product, grid, grid);
  printf("%d\n", product[N - 1][N - 1]);
}
