/* saturate_i16: signed samples mixed, and held within their range. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define WIDTH 16
#define BLOCKS 16
#define N (WIDTH * (BLOCKS + 3))

__attribute__((noinline))
void kernel(int16_t *restrict a, const int16_t *restrict b, const int16_t *restrict c) {
#pragma unroll
    for (int i = 0; i < WIDTH; i++) {
        int sum = b[i] + c[i];
        a[i] = sum > 32767 ? 32767 : sum < -32768 ? -32768 : sum;
    }
}

static int16_t b[N], c[N];
static int16_t a[N];
static uint32_t seed = 1;

static uint32_t next_random(void) {
    seed = seed * 1664525u + 1013904223u;
    return seed >> 8;
}

int main(int argc, char **argv) {
    long calls = argc > 1 ? atol(argv[1]) : 64;
    uint32_t checksum = 0;

    for (int i = 0; i < N; i++) {
        b[i] = (int16_t)(next_random() * 2654435761u);
        c[i] = (int16_t)(next_random() * 2654435761u);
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
