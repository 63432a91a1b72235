/* strings: a table of short strings that are replaced at random. bench scale: 3000000 */
#include <stdio.h>
#include <stdlib.h>

static long run(long scale) {
    enum { SLOTS = 20000 };
    static char *table[SLOTS];
    unsigned state = 1;
    long sum = 0;
    for (long i = 0; i < scale; i++) {
        state = state * 1664525u + 1013904223u;
        char **slot = &table[(state >> 8) % SLOTS];
        sum += *slot ? **slot : 0;
        free(*slot);
        *slot = malloc(1 + (state >> 25));
        **slot = (char)i;
    }
    return sum;
}

#include "timed.h"
