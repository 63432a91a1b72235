// However the program looks at an address, it sees what malloc would give. Other pools stay packed.
// RUN: for way in $(grep -oP 'if defined \K[A-Z_]+' %s); do passwalk opt -D$way %s -passes=mem2reg,poolalloc -o $way.ll && grep -q 'call.*@poolinit.*i64 8)' $way.ll && passwalk run $way.ll || { echo $way; exit 1; }; done
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *nowhere;

static int low_bits(void *pointer) {
#if defined FIRST_BYTE
  return *(unsigned char *)&pointer % 16;
#elif defined COPIED
  unsigned long bits;
  memcpy(&bits, &pointer, sizeof bits);
  return bits % 16;
#elif defined PRINTED
  char text[32];
  return text[sprintf(text, "%p", pointer) - 1] != '0';
#elif defined DISTANCE
  return ((char *)pointer - (char *)0) % 16;
#elif defined DISTANCE_FROM_A_VARIABLE
  return ((char *)pointer - nowhere) % 16;
#endif
}

int main(void) {
  for (int i = 0; i < 4; i++) {
    long *seen = malloc(24), *unseen = malloc(24);
    if ((*unseen = low_bits(seen))) return 1;
  }
}
