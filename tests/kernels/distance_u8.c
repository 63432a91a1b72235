/* distance_u8: absolute differences of bytes. */
#include <stdint.h>
#include <stdlib.h>

#define WIDTH 16
#define INPUT uint8_t

__attribute__((noinline))
void kernel(uint8_t *restrict a, const uint8_t *restrict b, const uint8_t *restrict c) {
#pragma unroll
    for (int i = 0; i < WIDTH; i++) {
        a[i] = abs(b[i] - c[i]);
    }
}

#include "driver.h"
