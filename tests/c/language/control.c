#include <setjmp.h>
#include <stdio.h>

static jmp_buf escape;
static int calls;
static int count(int value) { return calls++, value; }
static int (*chooser(int first))(int) { return first ? count : 0; }
static void leave(void) { longjmp(escape, 7); }
__attribute__((constructor)) static void prepare(void) { calls = 100; }

static int copy_count(int n) {
    int copied = 0, rounds = (n + 2) / 3;
    switch (n % 3) {
    case 0: do { copied++;
    case 2:      copied++;
    case 1:      copied++;
            } while (--rounds > 0);
    }
    return copied;
}

static const char *size_of(long n) {
    switch (n) {
    default: return "large";
    case -1: case 0: return "none";
    case 1 ... 9: return "small";
    case 10 ... 99999: return "medium";
    }
}

static int trace(int rows, int columns, int grid[rows][columns]) {
    int sum = 0;
    for (int (*row)[columns] = grid; row < grid + rows; row++)
        sum += (*row)[row - grid];
    return sum + (int)sizeof *grid;
}

int main(void) {
    printf("%d %s %s %s %s\n", copy_count(7), size_of(-1), size_of(9), size_of(500), size_of(1L << 40));
    int logic = (count(0) && count(1)) + (count(2) || count(3)) + (count(4) ?: 5) + !chooser(0) + chooser(1)(10);
    printf("%d %d\n", logic, calls);

    // Were the arrays not freed, these would need more stack than there is.
    int total = 0, round = 0;
again:;
    int side = 200 + round % 2, grid[side][side];
    for (int i = 0; i < side; i++) {
        char scratch[100000 + i];
        scratch[i] = 1;
        grid[i][i] = scratch[i];
        if (i % 2) continue;
    }
    total += trace(side, side, grid);
    if (++round < 100) goto again;
    printf("%d\n", total);

    static void *steps[] = {&&first, &&second};
    int at = 0;
first:
    goto *steps[at++];
second:
    printf("%d %d\n", at, ({ int square = at * at; square + 1; }));
    switch (setjmp(escape)) {
    case 0: leave();
    case 7: puts("back");
    }
}
