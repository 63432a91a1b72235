/* Calls a kernel on random arrays, and prints a checksum. Before including it, define `kernel`,
   WIDTH, the element type INPUT, and OUTPUT or RANDOM_INPUT if those below do not suit. */
#include <stdio.h>

#ifndef OUTPUT
#define OUTPUT INPUT
#endif
#ifndef RANDOM_INPUT
#define RANDOM_INPUT (INPUT)(next_random() * 2654435761u)
#endif

#define BLOCKS 16
#define N (WIDTH * (BLOCKS + 3))

static INPUT b[N], c[N];
static OUTPUT a[N];
static uint32_t seed = 1;

static uint32_t next_random(void) {
    seed = seed * 1664525u + 1013904223u;
    return seed >> 8;
}

int main(int argc, char **argv) {
    long calls = argc > 1 ? atol(argv[1]) : 64;
    uint32_t checksum = 0;

    for (int i = 0; i < N; i++) {
        b[i] = RANDOM_INPUT;
        c[i] = RANDOM_INPUT;
    }
    for (long call = 0; call < calls; call++) {
        long at = (call & (BLOCKS - 1)) * WIDTH;
        kernel(a + at, b + at, c + at);
    }
    for (int i = 0; i < N; i++)
        checksum = checksum * 31 + (uint32_t)(int64_t)a[i];
    printf("checksum %u\n", checksum);
    return 0;
}
