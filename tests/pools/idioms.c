/* Ways in which real programs allocate. Each case has structures of its own. */
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))
struct cell { struct cell *next; int value; };

static int total(struct cell *list) {
    int sum = 0;
    for (; list; list = list->next) sum += list->value;
    return sum;
}

/* A wrapper that leads back to its callers. */
static int is_tight;
APART int in_cycle(int n);
APART void *xmalloc(size_t size) {
    void *object = malloc(size);
    if (is_tight) in_cycle(0);
    return object;
}
APART int in_cycle(int n) {
    struct cell *odd = NULL, *even = NULL;
    for (int i = 0; i < n; i++) {
        struct cell *a = xmalloc(sizeof *a), *b = xmalloc(sizeof *b);
        a->next = odd, a->value = 2 * i + 1, odd = a;
        b->next = even, b->value = 2 * i, even = b;
    }
    return total(odd) - total(even);
}

/* The library's own functions behind pointers. */
struct hooks { void *(*allocate)(size_t); void (*release)(void *); };
APART int hooked(struct hooks *hooks, int n) {
    struct cell *list = NULL;
    for (int i = 0; i < n; i++) {
        struct cell *cell = hooks->allocate(sizeof *cell);
        cell->next = list, cell->value = i, list = cell;
    }
    int sum = total(list);
    for (struct cell *next; list; list = next) next = list->next, hooks->release(list);
    return sum;
}

/* A bump allocator. */
static char *block, *cursor;
static size_t room;
APART void *take(size_t size) {
    if (size > room) cursor = block = malloc(room = 4096);
    void *object = cursor;
    cursor += size, room -= size;
    return object;
}
static struct cell *carved_list;
APART int carved(int n) {
    for (int i = 0; i < n; i++) {
        struct cell *cell = take(sizeof *cell);
        cell->next = carved_list, cell->value = i, carved_list = cell;
    }
    int sum = total(carved_list);
    free(block);
    return sum;
}

/* A trailing array that a helper walks, and a mark in place of a pointer. */
struct word { struct word *next; struct cell *uses; char text[]; };
#define END ((struct word *)-1)
APART void spell(char *text, int n) {
    while (n--) *text++ = 'a' + n;
    *text = 0;
}
APART int words(int n) {
    struct word *list = END;
    int sum = 0;
    for (int i = 0; i < n; i++) {
        struct word *word = malloc(sizeof *word + i + 1);
        spell(word->text, i);
        word->uses = calloc(1, sizeof(struct cell));
        word->next = list, list = word;
    }
    for (; list != END; list = list->next) sum += strlen(list->text) + total(list->uses);
    return sum;
}

/* Old C: `long` for a pointer, and a call with one argument too many. */
extern long old_calloc() __asm__("calloc");
APART struct cell *old_cons(next) struct cell *next; {
    struct cell *cell = (struct cell *)old_calloc(1, (int)sizeof *cell);
    cell->next = next, cell->value = 3;
    return cell;
}
APART int old(int n) {
    struct cell *list = NULL;
    while (n--) list = ((struct cell *(*)())old_cons)(list, n);
    return total(list);
}

int main(int argc, char **argv) {
    struct hooks hooks = {malloc, free};
    is_tight = argc > 9;
    printf("%d\n", in_cycle(20));
    printf("%d\n", hooked(&hooks, 20));
    printf("%d\n", carved(20));
    printf("%d\n", words(20));
    printf("%d\n", old(20));
    return 0;
}
