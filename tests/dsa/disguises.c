/* Pointers that travel as something else. Each case has objects of its own, from a site of its own. */
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))
#define NEW(type) ((type *)calloc(1, sizeof(type)))

volatile int one = 1;
APART void bump(int *p) { ++*(volatile int *)p; }

struct box { int tag; int *data; };
APART void copy_box(struct box *to, struct box *from) { memcpy(to, from, sizeof *to); }
APART void copy_any(void *to, void *from, size_t size) { memmove(to, from, size); }
APART void copy_bytes(volatile char *to, char *from, size_t size) { while (size--) *to++ = *from++; }

APART void copies(void) {
    struct box a = {1, NEW(int)}, b, c = {2, NEW(int)}, d, e = {3, NEW(int)}, f;
    copy_box(&b, &a);
    copy_any(&d, &c, sizeof c);
    copy_bytes((char *)&f, (char *)&e, sizeof e);
    bump(b.data), bump(d.data), bump(f.data);
    int **grown = NEW(int *);
    grown[0] = NEW(int);
    grown = realloc(grown, 1000 * sizeof *grown);
    grown[one] = NEW(int);
    bump(grown[0]), bump(grown[1]);
}

union word { int *pointer; uintptr_t bits; double real; uint32_t halves[2]; };
APART void as_double(union word *to, union word *from) { to->real = from->real; }
APART void as_halves(union word *to, volatile union word *from) {
    to->halves[0] = from->halves[0];
    to->halves[1] = from->halves[1];
}
APART uintptr_t tagged(int *p) { return (uintptr_t)p | 1; }
APART int *untagged(uintptr_t bits) { return (int *)(bits & ~(uintptr_t)1); }
APART void *aligned(void *p, size_t to) { return (void *)(((uintptr_t)p + to - 1) / to * to); }

APART void numbers(void) {
    union word a = {NEW(int)}, b, c = {NEW(int)}, d;
    as_double(&b, &a);
    as_halves(&d, &c);
    bump(b.pointer), bump(d.pointer);
    bump(untagged(tagged(NEW(int))));
    bump(aligned((char *)calloc(1, 64) + 1, 16 * one));
    int *left = NEW(int), *right = NEW(int);
    volatile uintptr_t both = (uintptr_t)left ^ (uintptr_t)right;
    bump((int *)(both ^ (uintptr_t)left));
    int *base = NEW(int), *far = NEW(int);
    volatile uintptr_t distance = (uintptr_t)far - (uintptr_t)base;
    bump((int *)((uintptr_t)base + distance));
}

struct link { struct link *next; };
struct item { int *before; struct link link; int *after; };
struct fan { int *head; int *spokes[4]; int *tail; };
struct rest { int count; int *items[1]; };
APART struct item *item_of(struct link *link) { return (void *)((char *)link - offsetof(struct item, link)); }
APART int *previous(int **spoke) { return spoke[-1]; }

APART void offsets(void) {
    struct item *item = NEW(struct item);
    item->before = NEW(int), item->after = NEW(int);
    bump(item_of(&item->link)->before), bump(item_of(&item->link)->after);
    struct fan *fan = NEW(struct fan), *other = NEW(struct fan);
    fan->head = NEW(int), fan->spokes[2] = NEW(int), fan->tail = NEW(int);
    bump(fan->spokes[one + 1]);
    other->head = NEW(int), other->spokes[1] = NEW(int);
    bump(previous(&other->spokes[one + 1]));
    struct rest *rest = calloc(1, sizeof *rest + 3 * sizeof(int *));
    rest->items[3] = NEW(int);
    bump(rest->items[one + 2]);
    int *grid[2][2] = {{NEW(int), NEW(int)}, {NEW(int), NEW(int)}};
    for (int **p = &grid[0][0]; p < &grid[0][0] + 4; p++) bump(*p);
}

APART void strings(void) {
    char *text = strdup("12 monkeys"), *end;
    strtol(text, &end, 10);
    *end = '-';
    *strchr(text, 'k') = text[2];
    text[0] = text[6];
    *strtok(strdup("a b"), " ") = 'c';
    *strtok(NULL, " ") = 'd';
}

int target, *pointer = &target;
uintptr_t hidden = (uintptr_t)&target;
struct box boxes[2] = {{0, NULL}, {1, &boxes[0].tag}};

int main(void) {
    copies(), numbers(), offsets(), strings();
    bump(pointer), bump((int *)hidden), bump(boxes[one].data);
    int *slot = NULL, *expected = NULL;
    __atomic_compare_exchange_n(&slot, &expected, NEW(int), 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    bump(__atomic_exchange_n(&slot, NEW(int), __ATOMIC_SEQ_CST));
    bump(slot);
    return 0;
}
