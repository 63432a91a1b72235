/* vectors: many small arrays that grow by realloc. bench scale: 300 */
#include <stdio.h>
#include <stdlib.h>

struct vector { int *items, count; };

static long run(long scale) {
    long sum = 0;
    for (long round = 0; round < scale; round++) {
        struct vector all[100] = {{0}};
        for (int i = 0; i < 15000; i++) {
            struct vector *v = &all[i * 7 % 100];
            v->items = v->items ? realloc(v->items, (v->count + 1) * sizeof(int)) : malloc(sizeof(int));
            v->items[v->count++] = i;
        }
        for (int i = 0; i < 100; i++) sum += all[i].items[i], free(all[i].items);
    }
    return sum;
}

#include "timed.h"
