/* pairs: the even elements times the odd ones. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define WIDTH 8
#define BLOCKS 16
#define N (WIDTH * (BLOCKS + 3))

__attribute__((noinline))
void kernel(float *restrict a, const float *restrict b, const float *restrict c) {
#pragma unroll
    for (int i = 0; i < WIDTH; i++) {
        a[i] = b[2 * i] * b[2 * i + 1];
    }
}

static float b[N], c[N];
static float a[N];
static uint32_t seed = 1;

static uint32_t next_random(void) {
    seed = seed * 1664525u + 1013904223u;
    return seed >> 8;
}

int main(int argc, char **argv) {
    long calls = argc > 1 ? atol(argv[1]) : 64;
    uint32_t checksum = 0;

    for (int i = 0; i < N; i++) {
        b[i] = (int)(next_random() % 2001) - 1000;
        c[i] = (int)(next_random() % 2001) - 1000;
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
