/* rows: a matrix of rows, which malloc says do not overlap. bench scale: 40 */
#include <stdio.h>
#include <stdlib.h>

static long run(long scale) {
    enum { N = 150 };
    double *a[N], *b[N], *c[N];
    for (int i = 0; i < N; i++) {
        a[i] = calloc(N - scale % 2, sizeof(double)), b[i] = calloc(N - scale % 2, sizeof(double));
        c[i] = calloc(N - scale % 2, sizeof(double));
        a[i][i / 2] = b[i][i / 3] = i;
    }
    for (long round = 0; round < scale; round++)
        for (int i = 0; i < N; i++)
            for (int k = 0; k < N - 1; k++)
                for (int j = 0; j < N - 1; j++) c[i][j] += a[i][k] * b[k][j];
    return (long)c[60][10];
}

#include "timed.h"
