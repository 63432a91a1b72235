/* rotate: words rotated by a constant. */
#include <stdint.h>
#include <stdlib.h>

#define WIDTH 8
#define INPUT uint32_t

__attribute__((noinline))
void kernel(uint32_t *restrict a, const uint32_t *restrict b, const uint32_t *restrict c) {
#pragma unroll
    for (int i = 0; i < WIDTH; i++) {
        uint32_t mixed = b[i] ^ c[i];
        a[i] = mixed << 7 | mixed >> 25;
    }
}

#include "driver.h"
