/* byte_swap: words with their bytes reversed. */
#include <stdint.h>
#include <stdlib.h>

#define WIDTH 8
#define INPUT uint32_t

__attribute__((noinline))
void kernel(uint32_t *restrict a, const uint32_t *restrict b, const uint32_t *restrict c) {
#pragma unroll
    for (int i = 0; i < WIDTH; i++) {
        a[i] = __builtin_bswap32(b[i]);
    }
}

#include "driver.h"
