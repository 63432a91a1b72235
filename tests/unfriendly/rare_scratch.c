/* rare_scratch: a hot function that seldom needs its list. bench scale: 30000000 */
#include <stdio.h>
#include <stdlib.h>

struct cell { struct cell *next; long value; };

__attribute__((noinline)) static long digits(long n) {
    if (n % 4096 != 0)
        return n & 7;
    struct cell *list = NULL;
    long sum = 0;
    for (; n > 0; n /= 10) {
        struct cell *cell = malloc(sizeof *cell);
        cell->value = n % 10, cell->next = list, list = cell;
    }
    for (struct cell *next; list; list = next)
        sum = sum * 3 + list->value, next = list->next, free(list);
    return sum;
}

static long run(long scale) {
    long sum = 0;
    for (long i = 0; i < scale; i++) sum += digits(i);
    return sum;
}

#include "timed.h"
