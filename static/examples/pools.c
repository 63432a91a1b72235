#include <stdio.h>
#include <stdlib.h>

struct node {
    struct node *next;
    int value;
};

static struct node *cons(int value, struct node *next) {
    struct node *node = malloc(sizeof *node);
    node->next = next;
    node->value = value;
    return node;
}

static int sum(struct node *list) {
    int total = 0;
    for (; list; list = list->next)
        total += list->value;
    return total;
}

static void release(struct node *list) {
    while (list) {
        struct node *next = list->next;
        free(list);
        list = next;
    }
}

// The lists grow by turns, so malloc mingles them.
int main(void) {
    struct node *evens = NULL, *odds = NULL;
    for (int i = 0; i < 3000; i++) {
        if (i % 2 == 0)
            evens = cons(i, evens);
        else
            odds = cons(i, odds);
    }
    int total = 0;
    for (int pass = 0; pass < 10; pass++)
        total += sum(evens);
    printf("%d %d\n", total, sum(odds));
    release(evens);
    release(odds);
    return 0;
}
