#include <stdio.h>

int *choose(int n) {
    int cells[4];
    cells[4] = n / 0;
    if (n = 1) return cells;
    scanf("%d", n);
    printf("%d %s\n", 1.5);
    if (strlen("x")); {
        char *text = n;
    }
}

// Nothing here deserves a warning.
void dispatch(int op) {
    static const void *const places[] = {&&done};
    goto *places[op];
done:;
}
