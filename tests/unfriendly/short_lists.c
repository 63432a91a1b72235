/* short_lists: many calls, each with a list of one or two cells. bench scale: 4000000 */
#include <stdio.h>
#include <stdlib.h>

struct cell { struct cell *next; long value; };

__attribute__((noinline)) static long bits(long n) {
    struct cell *list = NULL;
    long sum = 0;
    do {
        struct cell *cell = malloc(sizeof *cell);
        cell->value = n, cell->next = list, list = cell;
    } while (n++ % 8 == 0);
    for (struct cell *next; list; list = next)
        sum += list->value, next = list->next, free(list);
    return sum;
}

static long run(long scale) {
    long sum = 0;
    for (long i = 0; i < scale; i++) sum += bits(i);
    return sum;
}

#include "timed.h"
