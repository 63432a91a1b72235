/* Objects of many shapes come from one wrapper and go to another. Some lead to globals, and some are held by them. */
#include <stdlib.h>

struct machine { int (*step)(int); int (*combine)(int, int); struct tape *tape; };
struct tape { long length, used; char *cells; };
struct link { struct link *next; int value; };
/* A pointer that walks an array of one element stays in that too. */
struct rows { struct link *first[1], *second[1]; };

static struct link *evens, *odds;

static void *allocate(size_t size) { return calloc(1, size); }
static void *resize(void *old, size_t size) { return realloc(old, size); }
static void release(void *object) { free(object); }

static struct link *new_link(int value) {
    struct link *link = allocate(sizeof *link);
    link->value = value;
    return link;
}

static int next(int x) { return x + 1; }
static int sum(int x, int y) { return x + y; }

int main(void) {
    struct machine *machine = resize(allocate(1), sizeof *machine);
    machine->step = next;
    machine->combine = sum;
    struct tape *tape = machine->tape = allocate(sizeof *tape);
    tape->length = 20;
    tape->cells = resize(allocate(1), tape->length);
    for (int i = 0; i < tape->length; i++) tape->cells[tape->used++] = machine->combine(machine->step(i), 1);

    struct link *even = new_link(tape->cells[0]), *odd = new_link(tape->cells[1]);
    even->next = evens, evens = even;
    odd->next = odds, odds = odd;

    struct rows rows;
    struct link **first = rows.first, **second = rows.second;
    long place = tape->used - tape->length;
    first[place] = even, second[place] = odd;

    release(tape->cells);
    release(tape);
    release(machine);
    return odds->value - evens->value - 1;
}
