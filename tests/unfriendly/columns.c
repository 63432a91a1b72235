/* columns: a list of records of 512 bytes, of which one field is read. bench scale: 100000 */
#include <stdio.h>
#include <stdlib.h>

struct record { struct record *next; long key; char text[496]; };

static long run(long scale) {
    struct record *list = NULL;
    for (int i = 0; i < 300; i++) {
        struct record *record = malloc(sizeof *record);
        record->next = list, record->key = i, list = record;
    }
    long sum = 0;
    for (long round = 0; round < scale; round++)
        for (struct record *it = list; it; it = it->next) sum += it->key ^ round;
    return sum;
}

#include "timed.h"
