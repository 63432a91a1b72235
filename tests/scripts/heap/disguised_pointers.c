// A pointer that is taken apart and put together again still points to its object. Each way is a
// program of its own, since the analysis would let one cover for another.
// RUN: for way in $(grep -oP 'if defined \K[A-Z_]+' %s); do for passes in 'gvn<dsa>' 'loop-rotate,licm<dsa>' 'poolalloc<all>'; do passwalk run -D$way %s "-passes=mem2reg,$passes" || { echo $way $passes; exit 1; }; done; done
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned char byte;
union word { void *pointer; uintptr_t bits; double real; uint32_t halves[2]; byte bytes[8]; };
static const char digits[] = "0123456789abcdef";
static char *nowhere;

static uintptr_t first_of(int count, ...) {
  va_list list;
  va_start(list, count);
  uint32_t low = va_arg(list, uint32_t), high = va_arg(list, uint32_t);
  va_end(list);
  return (uintptr_t)high << 32 | low;
}

static void carry(union word *to, union word *from) {
#if defined NARROW_SUMS
  for (int i = 0; i < 2; i++) to->halves[i] = from->halves[i] * 3 - from->halves[i] * 2;
#elif defined FLOAT_PRODUCT
  volatile double one = 1;
  to->real = from->real * one;
#elif defined FLOAT_CONVERSION
  to->bits = (uintptr_t)(double)from->bits;
#elif defined REMAINDERS
  for (int i = 0; i < 8; i++) to->bytes[i] = from->bytes[i] / 10 * 10 + from->bytes[i] % 10;
#elif defined EXCLUSIVE_OR
  to->bits ^= to->bits ^ from->bits;
#elif defined TABLE
  byte same[256];
  for (int i = 0; i < 256; i++) same[i] = i;
  for (int i = 0; i < 8; i++) to->bytes[i] = same[from->bytes[i]];
#elif defined SEARCH
  for (int i = 0; i < 8; i++)
    for (int guess = 0; guess < 256; guess++)
      if (from->bytes[i] == guess) to->bytes[i] = guess;
#elif defined BRANCHES
  to->bits = 0;
  for (uintptr_t bit = 1; bit; bit += bit)
    if (from->bits & bit) to->bits |= bit;
#elif defined HEXADECIMAL
  char text[17] = "";
  for (int i = 0; i < 16; i++) text[15 - i] = digits[from->bits >> 4 * i & 15];
  to->bits = strtoull(text, NULL, 16);
#elif defined PERCENT_P
  char text[32];
  sprintf(text, "%p", from->pointer);
  sscanf(text, "%p", &to->pointer);
#elif defined UNKNOWN_FORMAT
  char text[32], format[] = "%p";
  snprintf(text, sizeof text, format, from->pointer);
  sscanf(text, format, &to->pointer);
#elif defined THROUGH_A_FILE
  FILE *file = tmpfile();
  fwrite(from, sizeof *from, 1, file);
  rewind(file);
  fread(to, sizeof *to, 1, file);
#elif defined BY_CHARACTERS
  FILE *file = tmpfile();
  for (int i = 0; i < 8; i++) fputc(from->bytes[i], file);
  rewind(file);
  for (int i = 0; i < 8; i++) to->bytes[i] = fgetc(file);
#elif defined MEMSET
  for (int i = 0; i < 8; i++) memset(to->bytes + i, from->bytes[i], 1);
#elif defined STRNCPY
  for (int i = 0; i < 8; i++) strncpy((char *)to + i, (char *)from + i, 1);
#elif defined MEMCMP
  for (int i = 0; i < 8; i++)
    for (to->bytes[i] = 0; memcmp(to->bytes + i, from->bytes + i, 1);) to->bytes[i]++;
#elif defined LIBRARY_ARITHMETIC
  to->bits = labs(from->bits);
#elif defined VARIADIC_HALVES
  to->bits = first_of(2, from->halves[0], from->halves[1]);
#elif defined NULL_BASE
  to->pointer = (char *)0 + ((char *)from->pointer - (char *)0);
#elif defined NULL_IN_A_VARIABLE
  to->pointer = nowhere + (uintptr_t)from->pointer;
#elif defined OFFSET_FROM_NULL
  to->pointer = nowhere + ((char *)from->pointer - nowhere);
#elif defined OFFSET_FROM_ANOTHER
  to->pointer = (char *)to->pointer + ((char *)from->pointer - (char *)to->pointer);
#endif
}

struct pair { int *before, *after; };

// The objects outlive this call only in disguise, and the pointer is to the middle of one.
static void give(union word *to) {
  struct pair *pair = malloc(sizeof *pair);
  pair->before = malloc(400), pair->after = malloc(sizeof(int));
  *pair->after = 7;
  union word from = {&pair->after};
  carry(to, &from);
}

static int *given(void) {
  int *other = malloc(sizeof(int));
  union word to = {&other};
  give(&to);
  free(other);
  return *(int **)to.pointer;
}

int main(void) {
  int x, y;
  union word from = {&x}, to = {&y};
  carry(&to, &from);
  int *same = to.pointer, sum = 0;
  x = 1;
  *same = 2;
  if (x != 2) return 1;
  for (int i = 0; i < 3; i++) sum += x, ++*same;
  if (sum != 9) return 2;
  int *seven = given();
  if (*seven != 7) return 3;
  free(seven);
}
