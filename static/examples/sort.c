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
