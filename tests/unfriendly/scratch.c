/* scratch: a buffer that lives for one turn of a loop. bench scale: 6000000 */
#include <stdio.h>
#include <stdlib.h>

static long run(long scale) {
    long sum = 0;
    for (long i = 0; i < scale; i++) {
        long *pair = malloc(2 * sizeof *pair);
        pair[0] = i * i, pair[1] = sum;
        sum = (pair[0] ^ pair[1]) % 1000003;
        free(pair);
    }
    return sum;
}

#include "timed.h"
