#include <stdio.h>
struct node { int value; struct node *next; };

int length(node *list);

int first(struct node *list) {
    int count = 0
    const int limit = 3;
    limit = cuont + 1;
    limit++;
    cuont++;
    if (list.value > 0) return list->vaule;
    char name[8];
    name = "x";
    bool done;
    first(list, 2);
    count = *list;
    count = 1.5 % 2;
    switch (count) { case 1: case 1: continue; }
    _Complex double z;
    goto nowhere;
}
