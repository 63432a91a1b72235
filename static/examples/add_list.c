// The classic example of Data Structure Analysis. Open the Heap view on addList,
// choose Local, and step: the cells merge into one node that points to itself.
#include <stdio.h>
#include <stdlib.h>

struct Patient {
    int id;
};

struct List {
    struct Patient *data;
    struct List *next;
};

void addList(struct List *list, struct Patient *data) {
    struct List *b = NULL, *nlist;
    while (list != NULL) {
        b = list;
        list = list->next;
    }
    nlist = malloc(sizeof(struct List));
    nlist->data = data;
    nlist->next = NULL;
    b->next = nlist;
}

int main(void) {
    struct List *waiting = calloc(1, sizeof(struct List));
    struct List *treated = calloc(1, sizeof(struct List));
    for (int id = 1; id <= 3; id++) {
        struct Patient *arrived = malloc(sizeof(struct Patient));
        struct Patient *left = malloc(sizeof(struct Patient));
        arrived->id = id;
        left->id = -id;
        addList(waiting, arrived);
        addList(treated, left);
    }
    printf("%d %d\n", waiting->next->data->id, treated->next->data->id);
    return 0;
}
