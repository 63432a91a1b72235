/* Pointers that cross calls: recursion, function pointers, callbacks, varargs, structs by value. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#define APART __attribute__((noinline))

struct node { struct node *next; int *data; };
struct pair { int *first, *second; };
struct big { int *items[3]; long count; };

APART int *fresh(void) { return calloc(1, sizeof(int)); }
APART int aliased(int *a, int *b) { *a = 1; *b = 2; return *a; }

APART struct node *odd(int n, int *data);
APART struct node *even(int n, int *data) {
    struct node *node = malloc(sizeof *node);
    node->data = data;
    node->next = n ? odd(n - 1, fresh()) : NULL;
    return node;
}
APART struct node *odd(int n, int *data) { return even(n, data); }

APART int *first(int *a, int *b) { return a; }
APART int *second(int *a, int *b) { return b; }
struct { const char *name; int *(*pick)(int *, int *); } table[] = {{"1", first}, {"2", second}};
void *(*allocate)(size_t) = malloc;
void (*release)(void *) = free;
APART int *apply(int *(*pick)(int *, int *), int *a, int *b) { return pick(a, b); }

APART struct pair swapped(struct pair p) { return (struct pair){p.second, p.first}; }
APART struct big rotated(struct big b) { return (struct big){{b.items[1], b.items[2], b.items[0]}, b.count}; }

APART int *nth(int n, va_list list) {
    while (n--) va_arg(list, int *);
    return va_arg(list, int *);
}
APART int *choose(int n, ...) {
    va_list list, copy;
    va_start(list, n);
    va_copy(copy, list);
    int *chosen = nth(n, copy);
    va_end(copy);
    va_end(list);
    return chosen;
}
APART int *from_struct(int n, ...) {
    va_list list;
    va_start(list, n);
    struct big b = va_arg(list, struct big);
    va_end(list);
    return b.items[n];
}

int *last_compared;
int compare(const void *a, const void *b) {
    last_compared = *(int **)a;
    return **(int **)a - **(int **)b;
}

jmp_buf escape;
APART void leave(int **out) { *out = fresh(); longjmp(escape, 1); }
void at_exit(void) { ++*last_compared; }

int main(int argc, char **argv) {
    int local = 0, *x = fresh(), *y = fresh();
    aliased(&local, &local);
    for (struct node *node = even(3, &local); node; node = node->next) ++*node->data;
    for (int i = 0; i < argc + 1; i++) ++*table[i].pick(x, y);
    ++*apply(second, fresh(), fresh());
    int *indirect = allocate(sizeof(int));
    *indirect = argv[0][0];
    release(indirect);

    struct pair pair = swapped((struct pair){fresh(), fresh()});
    *pair.first = *pair.second;
    struct big big = rotated((struct big){{fresh(), fresh(), fresh()}, 3});
    ++*big.items[argc];
    ++*choose(1, fresh(), fresh());
    ++*choose(7, x, x, x, x, x, x, x, fresh());
    ++*from_struct(2, (struct big){{fresh(), fresh(), fresh()}, 3});

    int *sorted[3] = {fresh(), fresh(), fresh()}, *key = fresh();
    *sorted[0] = 2;
    qsort(sorted, 3, sizeof *sorted, compare);
    ++**(int **)bsearch(&key, sorted, 3, sizeof *sorted, compare);
    ++*sorted[2];
    atexit(at_exit);

    int **volatile thrown = malloc(sizeof *thrown);
    if (!setjmp(escape)) leave(thrown);
    return **thrown;
}
