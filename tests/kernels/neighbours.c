/* neighbours: each element is read by three lanes. */
#include <stdint.h>
#include <stdlib.h>

#define WIDTH 8
#define INPUT float
#define RANDOM_INPUT ((int)(next_random() % 2001) - 1000)

__attribute__((noinline))
void kernel(float *restrict a, const float *restrict b, const float *restrict c) {
#pragma unroll
    for (int i = 0; i < WIDTH; i++) {
        a[i] = b[i] + b[i + 1] + b[i + 2];
    }
}

#include "driver.h"
