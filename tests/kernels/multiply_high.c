/* multiply_high: the upper halves of products. */
#include <stdint.h>
#include <stdlib.h>

#define WIDTH 16
#define INPUT int16_t

__attribute__((noinline))
void kernel(int16_t *restrict a, const int16_t *restrict b, const int16_t *restrict c) {
#pragma unroll
    for (int i = 0; i < WIDTH; i++) {
        a[i] = b[i] * c[i] >> 16;
    }
}

#include "driver.h"
