/* average: averages of bytes, rounded up. */
#include <stdint.h>
#include <stdlib.h>

#define WIDTH 32
#define INPUT uint8_t

__attribute__((noinline))
void kernel(uint8_t *restrict a, const uint8_t *restrict b, const uint8_t *restrict c) {
#pragma unroll
    for (int i = 0; i < WIDTH; i++) {
        a[i] = (b[i] + c[i] + 1) >> 1;
    }
}

#include "driver.h"
