// Open the Heap view. In push, one node stands for every list. In main there are two,
// because Bottom-up gives each call its own clone of push's graph.
#include <stdio.h>
#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

struct node *push(struct node *list, int value) {
    struct node *head = malloc(sizeof(struct node));
    head->value = value;
    head->next = list;
    return head;
}

int sum(struct node *list) {
    int total = 0;
    for (; list; list = list->next)
        total += list->value;
    return total;
}

int main(void) {
    struct node *evens = NULL, *odds = NULL;
    for (int i = 0; i < 10; i += 2) {
        evens = push(evens, i);
        odds = push(odds, i + 1);
    }
    printf("%d %d\n", sum(evens), sum(odds));
    return 0;
}
