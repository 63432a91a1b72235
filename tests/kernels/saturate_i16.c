/* saturate_i16: signed samples mixed, and held within their range. */
#include <stdint.h>
#include <stdlib.h>

#define WIDTH 16
#define INPUT int16_t

__attribute__((noinline))
void kernel(int16_t *restrict a, const int16_t *restrict b, const int16_t *restrict c) {
#pragma unroll
    for (int i = 0; i < WIDTH; i++) {
        int sum = b[i] + c[i];
        a[i] = sum > 32767 ? 32767 : sum < -32768 ? -32768 : sum;
    }
}

#include "driver.h"
