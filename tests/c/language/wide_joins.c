// Blocks that dozens of edges enter, so that their phis are wide.
#include <stdio.h>

#define FOUR(M, n) M(n) M(n + 1) M(n + 2) M(n + 3)
#define SIXTEEN(M, n) FOUR(M, n) FOUR(M, n + 4) FOUR(M, n + 8) FOUR(M, n + 12)
#define ALL(M) SIXTEEN(M, 0) SIXTEEN(M, 16) SIXTEEN(M, 32)

#define CASE(n) case 3 * (n): return (n) * (n) % 7;
#define LEAVE(n) if (x % 50 == n) goto out; y += (n) % 3 == 0;

__attribute__((noinline)) int chosen(int x) {
    switch (x) { ALL(CASE) }
    return 4;
}

__attribute__((noinline)) int left(int x) {
    int y = 0;
    ALL(LEAVE)
    y = -1;
out:
    return y;
}

int main(void) {
    for (int x = 0; x < 150; x++) printf("%d %d\n", chosen(x), left(x));
}
