// The overflow builtins on every mix of wide, narrow, signed and unsigned, at the edges of each.
#include <stdio.h>

typedef unsigned __int128 huge;
static const huge edges[] = {
  0, 1, 2, -1, -2, 127, -128, 1ul << 63, -1ul, (huge)1 << 64, (huge)1 << 127, ((huge)1 << 127) - 1,
};
enum { COUNT = sizeof edges / sizeof *edges };

#define ONE(operation, C) { \
    C result; \
    sum = sum * 31 + __builtin_##operation##_overflow(a, b, &result); \
    sum = sum * 31 + (unsigned long)result + 3 * (unsigned long)((huge)result >> 64); \
  }
#define ALL(A, B, C) { \
    unsigned long sum = 0; \
    for (int i = 0; i < COUNT * COUNT; i++) { \
      A a = edges[i / COUNT]; \
      B b = edges[i % COUNT]; \
      ONE(add, C) ONE(sub, C) ONE(mul, C) \
    } \
    printf(#A ", " #B " to " #C ": %lx\n", sum); \
  }
#define INTO_EACH(A, B) ALL(A, B, signed char) ALL(A, B, unsigned long) ALL(A, B, __int128) ALL(A, B, huge)

int main(void) {
  INTO_EACH(int, unsigned)
  INTO_EACH(unsigned long, unsigned long)
  INTO_EACH(long, huge)
  INTO_EACH(huge, huge)
  INTO_EACH(__int128, __int128)
}
