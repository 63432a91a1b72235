// More values are live in this loop than three registers can hold.
// The Back end view has a slider for the number of registers.

int printf(const char *, ...);

int dot(int *a, int *b, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++)
    sum += a[i] * b[i];
  return sum;
}

int cross(int *p, int *q) {
  int x = p[0] * q[1];
  int y = p[1] * q[0];
  return x - y;
}

int main(void) {
  int a[] = {1, 2, 3}, b[] = {4, 5, 6};
  printf("%d %d\n", dot(a, b, 3), cross(a, b));
  return 0;
}
