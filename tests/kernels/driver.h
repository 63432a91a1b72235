/* Calls a kernel on random arrays, and prints a checksum. Before including it, define `kernel`,
   WIDTH, the element type INPUT, and OUTPUT, RANDOM_INPUT or CALL if those below do not suit. */
#include <stdio.h>

#define WITHIN(limit) (INPUT)((int)(next_random() % (2 * limit + 1)) - limit)
/* Sums and products of these are exact, fused or not. */
#define EIGHTHS WITHIN(128) / 8

#ifndef OUTPUT
#define OUTPUT INPUT
#endif
#ifndef RANDOM_INPUT
#define RANDOM_INPUT (INPUT)(next_random() * 2654435761u)
#endif
#ifndef CALL
#define CALL kernel(a + at, b + at, c + at)
#endif

#define BLOCKS 16
#define N (WIDTH * (BLOCKS + 3) + 64)

static INPUT b[N], c[N], d[N];
static OUTPUT a[N];
static uint32_t seed = 1;

static uint32_t next_random(void) {
    seed = seed * 1664525u + 1013904223u;
    return seed >> 8;
}

static uint32_t with(uint32_t checksum, double value) {
    int64_t whole = (int64_t)value;
    return (checksum * 31 + (uint32_t)whole) * 31 + (uint32_t)(int)((value - whole) * 4096);
}

int main(int argc, char **argv) {
    long calls = argc > 1 ? atol(argv[1]) : 64;
    uint32_t checksum = 0;

    for (int i = 0; i < N; i++) {
        b[i] = RANDOM_INPUT;
        c[i] = RANDOM_INPUT;
        d[i] = RANDOM_INPUT;
    }
    for (long call = 0; call < calls; call++) {
        long at = (call & (BLOCKS - 1)) * WIDTH;
        CALL;
    }
    for (int i = 0; i < N; i++)
        checksum = with(with(checksum, a[i]), b[i]);
    printf("checksum %u\n", checksum);
    return 0;
}
