// Calls each generated function on many inputs, and prints a hash of its results.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    _Alignas(64) uint64_t words[16];
    double doubles[16];
    float floats[32];
    long double extended;
} Input;

extern void (*const cases[])(Input *, Input *, Input *, uint64_t *);

static uint64_t state;

static uint64_t next(void) {
    state ^= state << 13, state ^= state >> 7, state ^= state << 17;
    return state;
}

// Mostly at the edges of some width.
static uint64_t word(void) {
    static const int widths[] = {0, 1, 7, 8, 15, 16, 23, 31, 32, 39, 63};
    uint64_t edge = 1ull << widths[next() % 11];
    uint64_t choices[] = {0, -1, edge, edge - 1, -edge, next() >> next() % 64, next(), next()};
    return choices[next() % 8];
}

static double real(void) {
    static const double special[] = {0, 1, 0.5, 2.5, 1e-40, 1e-310, 0x1p31, 0x1p63, INFINITY, NAN};
    double size = next() % 2 ? special[next() % 10] : word() / 8.0;
    return next() % 2 ? size : -size;
}

int main(void) {
    static Input inputs[200];
    state = 88172645463325252ull;
    for (Input *input = inputs; input < inputs + 200; input++)
        for (int lane = 0; lane < 32; lane++) {
            input->words[lane / 2] = word();
            input->doubles[lane / 2] = real();
            input->floats[lane] = real();
        }
    // Some use all 64 bits of the significand, and some are too small for their exponent.
    for (Input *input = inputs; input < inputs + 200; input++) {
        long double choices[] = {real(), real(), real() / 3.0L, word(), word() * 0x1p-16440L};
        input->extended = choices[next() % 5];
    }
    for (int number = 0; cases[number]; number++) {
        uint64_t hash = 0;
        for (int round = 0; round < 1000; round++) {
            _Alignas(64) uint64_t result[33];
            memset(result, 0x5a, sizeof result);
            Input *first = inputs + next() % 200;
            Input *second = round % 8 ? inputs + next() % 200 : first;
            cases[number](first, second, inputs + next() % 200, result);
            for (int index = 0; index < 33; index++)
                hash = (hash ^ hash >> 29 ^ result[index]) * 0x9e3779b97f4a7c15ull;
        }
        printf("%d %016llx\n", number, (unsigned long long)hash);
    }
}
