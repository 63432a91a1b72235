#include <stdio.h>

unsigned bucket(unsigned key, unsigned salt) {
  unsigned size = 4 * 16;
  unsigned mixed = (key + 0) * 1 + (salt - salt);
  unsigned row = mixed / size;
  unsigned column = mixed % size;
  return (row * 2) ^ (column | 0);
}

int main(void) {
  printf("%u\n", bucket(1000, 7));
}
