// Runs each generated nest at many sizes, and prints one checksum for it. `nests.inc` stands for the nests.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// No subscript reaches further than MIDDLE elements from the middle of its array.
enum { MIDDLE = 2560, LENGTH = 2 * MIDDLE, BLOCK = 256, TYPES = 10, FLOAT = 8, DOUBLE = 9 };

struct array {
  int type;
  // If it is not 0, the array may overlap the first one, at a distance that is a multiple of this many bytes.
  int overlap;
};

struct nest {
  long seed;
  unsigned long (*run)(int n, int m, int s, void *a, void *b, void *c, const int *z);
  int depth;
  struct array arrays[3];
};

// The sign of a NaN is not defined.
__attribute__((noinline)) unsigned long bits(double number) {
  unsigned long pattern = 1;
  if (number == number)
    memcpy(&pattern, &number, 8);
  return pattern;
}

#include "nests.inc"

static const int widths[TYPES] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
// For each depth, pairs of n and m. A negative n ends the list.
static const short sizes[3][64] = {
    {0, 5,  1, 0,  2, 9,   3, 1,   4, 4,   5, 2,    7, 33,  8, 8,   9, 3,   15, 16,  16, 7,  17, 64, 31, 1,
     32, 2, 33, 40, 47, 6, 63, 65, 64, 64, 65, 12, 100, 128, 127, 3, 128, 31, 129, 130, 131, 17, 256, 255, 300, 257, -1},
    {0, 3, 3, 0, 1, 1, 1, 7, 6, 1, 2, 2, 4, 5, 8, 8, 9, 17, 16, 16, 17, 15, 15, 18, 32, 33, 35, 4, 40, 37, -1},
    {0, 2, 2, 0, 1, 1, 1, 4, 3, 2, 4, 4, 5, 9, 8, 8, 11, 6, -1}};
static const signed char distances[] = {100, 1, -1, 0, 2, -3, 4, -4, 7, 8, -8, 15, 16, -17, 31, 32, -33};

static char *pristine[TYPES], *memory[3];

static void make_data(int type) {
  char *data = pristine[type] = malloc((LENGTH + 3 * 37) * widths[type]);
  unsigned long state = type;
  for (int i = 0; i < LENGTH + 3 * 37; i++) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    // Mostly small numbers, so that comparisons go both ways and sometimes find equals.
    long small = (long)(state >> 40 & 63) - 20, number = state >> 61 ? small : (long)(state ^ state >> 32);
    if (type == FLOAT)
      ((float *)data)[i] = small * 0.37f;
    else if (type == DOUBLE)
      ((double *)data)[i] = small * 0.37;
    else
      memcpy(data + i * widths[type], &number, widths[type]);
  }
}

static const char *original(int type, int array) { return pristine[type] + array * 37 * widths[type]; }

static unsigned long mix(unsigned long sum, unsigned long word) { return (sum ^ sum >> 29 ^ word) * 0x9e3779b97f4a7c15u; }

// Adds the blocks that have changed to the sum, and puts them back.
static unsigned long collect(unsigned long sum, int type, int array) {
  int width = type == FLOAT ? 4 : 8;
  for (int start = 0; start < LENGTH * widths[type]; start += BLOCK) {
    char *block = memory[array] + start;
    if (memcmp(block, original(type, array) + start, BLOCK) == 0)
      continue;
    sum = mix(sum, start);
    for (char *at = block; at < block + BLOCK; at += width) {
      unsigned long word;
      if (type >= FLOAT)
        word = bits(type == FLOAT ? *(float *)at : *(double *)at);
      else
        memcpy(&word, at, 8);
      sum = mix(sum, word);
    }
    memcpy(block, original(type, array) + start, BLOCK);
  }
  return sum;
}

static unsigned long checksum(const struct nest *nest) {
  unsigned long sum = 0, turn = nest->seed;
  for (int array = 0; array < 3; array++) {
    int type = nest->arrays[array].type;
    memcpy(memory[array], original(type, array), LENGTH * widths[type]);
  }
  for (const short *size = sizes[nest->depth - 1]; *size >= 0; size += 2, turn++) {
    char *pointers[3];
    for (int array = 0; array < 3; array++) {
      int overlap = nest->arrays[array].overlap, distance = distances[(turn + 5 * array) % sizeof distances];
      pointers[array] = memory[array] + MIDDLE * widths[nest->arrays[array].type];
      if (overlap && turn % 3 != 0)
        pointers[array] = pointers[0] + distance * overlap;
    }
    int s = (int)(turn % 7 % 6) - 2;
    const int *z = s > 0 ? (const int *)pristine[4] + MIDDLE : NULL;
    sum = mix(sum, nest->run(size[0], size[1], s, pointers[0], pointers[1], pointers[2], z));
    for (int array = 0; array < 3; array++)
      sum = collect(sum, nest->arrays[array].type, array);
  }
  return sum;
}

int main(void) {
  for (int type = 0; type < TYPES; type++)
    make_data(type);
  for (int array = 0; array < 3; array++)
    memory[array] = malloc(LENGTH * 8);
  for (const struct nest *nest = nests; nest->run; nest++) {
    printf("%ld %lu\n", nest->seed, checksum(nest));
    fflush(stdout);
  }
  return 0;
}
