/* distance_sum: the sum of absolute differences of bytes. */
#include <stdint.h>
#include <stdlib.h>

#define WIDTH 16
#define INPUT uint8_t
#define OUTPUT int32_t

__attribute__((noinline))
void kernel(int32_t *restrict a, const uint8_t *restrict b, const uint8_t *restrict c) {
    int sum = 0;
#pragma unroll
    for (int i = 0; i < WIDTH; i++) {
        sum += abs(b[i] - c[i]);
    }
    a[0] = sum;
}

#include "driver.h"
