/* saturate_u8: unsigned bytes added, and held at 255. */
#include <stdint.h>
#include <stdlib.h>

#define WIDTH 16
#define INPUT uint8_t

__attribute__((noinline))
void kernel(uint8_t *restrict a, const uint8_t *restrict b, const uint8_t *restrict c) {
#pragma unroll
    for (int i = 0; i < WIDTH; i++) {
        int sum = b[i] + c[i];
        a[i] = sum > 255 ? 255 : sum;
    }
}

#include "driver.h"
