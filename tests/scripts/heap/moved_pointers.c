// Arithmetic on a part of a pointer moves it to another field.
// RUN: for part in char int long; do passwalk run -DPART=$part %s '-passes=mem2reg,gvn<dsa>' || exit 1; done
int main(void) {
  int x, y;
  _Alignas(16) struct { int *first, *second; } pair = {&y, &x};
  union { int **pointer; unsigned PART low; } word = {&pair.first};
  word.low += sizeof(int *);
  x = 1;
  **word.pointer = 2;
  return x != 2;
}
