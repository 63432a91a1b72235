// Labels as values: tables of addresses and of differences, and several `goto *` in one function.
#include <stdio.h>

static int by_address(const char *code) {
  static void *table[] = {&&add, &&twice, &&stop};
  int value = 0;
  goto *table[*code++ - '0'];
add:
  value += 3;
  goto *table[*code++ - '0'];
twice:
  value *= 2;
  goto *table[*code++ - '0'];
  goto *table[0];
stop:
  return value;
}

static int by_difference(const char *code) {
  static const int near[] = {&&add - &&add, &&twice - &&add, &&stop - &&add};
  static const long far[] = {0, (char *)&&twice - (char *)&&add, (long)&&stop - (long)&&add};
  int value = 1;
  goto *(&&add + near[*code++ - '0']);
add:
  value += 3;
  goto *(&&add + far[*code++ - '0']);
twice:
  value *= 2;
  goto *(&&add + near[*code++ - '0']);
stop:
  return value;
}

int main(void) { printf("%d %d\n", by_address("0101102"), by_difference("1001012")); }
