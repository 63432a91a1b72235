/* rebuilt: a large list that is built and freed again and again. bench scale: 150 */
#include <stdio.h>
#include <stdlib.h>

struct cell { struct cell *next; long value[5]; };

__attribute__((noinline)) static long once(long n) {
    struct cell *list = NULL;
    long sum = 0;
    for (long i = 0; i < n; i++) {
        struct cell *cell = malloc(sizeof *cell);
        cell->value[0] = i, cell->next = list, list = cell;
    }
    for (struct cell *next; list; list = next)
        sum += list->value[0], next = list->next, free(list);
    return sum;
}

static long run(long scale) {
    long sum = 0;
    for (long i = 0; i < scale; i++) sum += once(30000 + i);
    return sum;
}

#include "timed.h"
