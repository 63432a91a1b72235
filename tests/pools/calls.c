// The ways in which a pool reaches a callee, and those in which it cannot.
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct node {
    struct node *next;
    long value;
};

struct node *cons(long value, struct node *next) {
    struct node *node = malloc(sizeof *node);
    *node = (struct node){next, value};
    return node;
}

long consume(struct node *list) {
    long total = 0;
    while (list) {
        struct node *next = list->next;
        total += list->value;
        free(list);
        list = next;
    }
    return total;
}

// Targets of one call that need different pools, or none.
typedef void (*edit)(struct node **, struct node **);
static void grow_left(struct node **left, struct node **right) { *left = cons(1, *left); }
static void grow_right(struct node **left, struct node **right) { *right = cons(20, *right); }
static void nothing(struct node **left, struct node **right) {}
static void swap_sums(struct node **left, struct node **right) {
    long from_left = consume(*left), from_right = consume(*right);
    *left = cons(from_right, NULL);
    *right = cons(from_left, NULL);
}
static struct {
    int times;
    edit run;
} edits[] = {{3, grow_left}, {2, grow_right}, {1, nothing}, {1, swap_sums}, {2, grow_left}};

static long through_table(void) {
    struct node *left = NULL, *right = NULL;
    for (int i = 0; i < 5; i++)
        for (int k = 0; k < edits[i].times; k++)
            edits[i].run(&left, &right);
    grow_right(&right, &left);
    return 1000 * consume(left) + consume(right) + (edits[2].run == nothing);
}

static struct node *list_of(int count, ...) {
    va_list values;
    va_start(values, count);
    struct node *list = NULL;
    while (count--)
        list = cons(va_arg(values, double), list);
    va_end(values);
    return list;
}

struct three {
    struct node *lists[2];
    long count;
};

struct three by_value(struct three three) {
    three.lists[three.count % 2] = cons(three.count, three.lists[three.count % 2]);
    three.count++;
    return three;
}

static long in_structs(void) {
    struct three three = {{NULL, NULL}, 0};
    while (three.count < 9)
        three = by_value(three);
    return consume(three.lists[0]) - consume(three.lists[1]);
}

// One of a cycle bounds a structure that the other is passed.
static long scratch(int depth);
static void fill(struct node **list, int depth) {
    for (int i = 0; i < 3; i++)
        *list = cons(depth ? scratch(depth - 1) : 1, *list);
}
static long scratch(int depth) {
    struct node *list = NULL;
    fill(&list, depth);
    return consume(list);
}

// The library passes no pools.
static int by_value_growing(const void *first, const void *second) {
    struct node *one = *(struct node **)first, *other = *(struct node **)second;
    consume(one->next);
    one->next = cons(0, NULL);
    return one->value - other->value;
}
static long sorted(void) {
    struct node *lists[5];
    for (int i = 0; i < 5; i++)
        lists[i] = cons(i * 3 % 5, cons(0, NULL));
    qsort(lists, 5, sizeof *lists, by_value_growing);
    long digits = 0;
    for (int i = 0; i < 5; i++)
        digits = 10 * digits + consume(lists[i]);
    return digits;
}

static void dispose(struct node *list, void (*release)(void *)) {
    for (struct node *next; list; list = next) {
        next = list->next;
        release(list);
    }
}

static jmp_buf escape;
static void jump_out(void) { longjmp(escape, consume(cons(1, cons(2, NULL)))); }

// A global's structure outlives main.
static struct node *log_entries;
static void at_end(void) {
    log_entries = cons(5, log_entries);
    printf("%ld\n", consume(log_entries));
}

int main(void) {
    atexit(at_end);
    log_entries = cons(through_table(), log_entries);
    printf("%ld\n", consume(list_of(3, 1.0, 2.0, 4.0)));
    printf("%ld %ld %ld\n", in_structs(), scratch(3), sorted());
    dispose(cons(1, cons(2, NULL)), free);
    if (!setjmp(escape))
        jump_out();
    log_entries = cons(100000, log_entries);
}
