/* subtract_u16: differences that stop at 0. */
#include <stdint.h>
#include <stdlib.h>

#define WIDTH 8
#define INPUT uint16_t

__attribute__((noinline))
void kernel(uint16_t *restrict a, const uint16_t *restrict b, const uint16_t *restrict c) {
#pragma unroll
    for (int i = 0; i < WIDTH; i++) {
        a[i] = b[i] > c[i] ? b[i] - c[i] : 0;
    }
}

#include "driver.h"
