// Calls, loops, memory and the heap, for the interpreter: it sorts numbers, and builds a tree of them.

#include <stdlib.h>

enum { COUNT = 60000 };

struct node {
    int key;
    struct node *left, *right;
};

static void sort(int *first, int *last) {
    if (first >= last) return;
    int pivot = *last, *border = first;
    for (int *p = first; p <= last; p++) {
        if (*p <= pivot) {
            int moved = *border;
            *border++ = *p;
            *p = moved;
        }
    }
    sort(first, border - 2);
    sort(border, last);
}

static struct node *insert(struct node *tree, int key) {
    if (!tree) {
        tree = calloc(1, sizeof *tree);
        tree->key = key;
    } else if (key < tree->key) {
        tree->left = insert(tree->left, key);
    } else {
        tree->right = insert(tree->right, key);
    }
    return tree;
}

int main(void) {
    int *numbers = malloc((COUNT + 1) * sizeof *numbers);
    for (int round = 0; round < 2; round++) {
        struct node *tree = NULL;
        for (int i = 1; i <= COUNT; i++) {
            numbers[i] = rand();
            tree = insert(tree, numbers[i]);
        }
        sort(numbers + 1, numbers + COUNT);
    }
    return numbers[1] > numbers[COUNT];
}
