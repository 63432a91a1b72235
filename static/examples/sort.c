#include <stdio.h>

void swap(int *a, int *b) {
  int held = *a;
  *a = *b;
  *b = held;
}

void sort(int *items, int count) {
  for (int i = 1; i < count; i++)
    for (int j = i; j > 0 && items[j - 1] > items[j]; j--)
      swap(&items[j - 1], &items[j]);
}

int main(void) {
  int items[] = {5, 2, 8, 1};
  sort(items, 4);
  printf("%d %d %d %d\n", items[0], items[1], items[2], items[3]);
}
