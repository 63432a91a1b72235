/* distance_u8: absolute differences of bytes. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define WIDTH 16
#define BLOCKS 16
#define N (WIDTH * (BLOCKS + 3))

__attribute__((noinline))
void kernel(uint8_t *restrict a, const uint8_t *restrict b, const uint8_t *restrict c) {
#pragma unroll
    for (int i = 0; i < WIDTH; i++) {
        a[i] = abs(b[i] - c[i]);
    }
}

static uint8_t b[N], c[N];
static uint8_t a[N];
static uint32_t seed = 1;

static uint32_t next_random(void) {
    seed = seed * 1664525u + 1013904223u;
    return seed >> 8;
}

int main(int argc, char **argv) {
    long calls = argc > 1 ? atol(argv[1]) : 64;
    uint32_t checksum = 0;

    for (int i = 0; i < N; i++) {
        b[i] = (uint8_t)(next_random() * 2654435761u);
        c[i] = (uint8_t)(next_random() * 2654435761u);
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
