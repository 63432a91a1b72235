#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define KIND(x) _Generic((x), int: "int", unsigned: "unsigned", long: "long", unsigned long: "ulong", \
    long long: "llong", unsigned long long: "ullong", float: "float", double: "double", default: "other")

enum colour { RED = -1, GREEN, BLUE = GREEN + 7 };
struct narrow { unsigned small : 3; unsigned whole : 32; int negative : 4; long wide : 40; bool flag : 1; };

int main(void) {
    unsigned char byte = 250;
    short half = -2;
    struct narrow bits = {7, 1, -3, -5, 2};
    printf("%s %s %s %s\n", KIND(byte + half), KIND(1u + 1L), KIND(1UL + 1LL), KIND(1.0f * 2));
    printf("%s %s %s %s\n", KIND(0x80000000), KIND(2147483648), KIND('a'), KIND(1 ? 1u : 1.0));
    printf("%s %s %s\n", KIND(+bits.small), KIND(+bits.whole), KIND(byte << 1L));
    byte += 10;
    half /= 2u;
    printf("%d %d %d %d\n", byte, half, -1 < 1u, -7 / 2 * 10 + -7 % 2);
    printf("%d %d %d", bits.small - 8 < 0, bits.negative = 9, bits.flag);
    printf(" %d", bits.small++);
    printf(" %d %ld\n", bits.small, (long)bits.wide);
    bool truth = 0.5;
    truth--;
    printf("%d %d %d %d\n", truth, (bool)256, RED, BLUE);
    printf("%d %u %.1f %.1f\n", (int)-2.9, (unsigned)3e9, (double)UINT64_MAX, (double)(float)16777217);
    long double fine = 1 + 0x1p-60L;
    __int128 huge = (__int128)INT64_MAX * 4;
    printf("%d %d\n", fine > 1, (int)(huge >> 60));
    printf("%d %d %d %d\n", !!isnan(NAN), !!isinf(-INFINITY), !!signbit(-0.0), fpclassify(1e-40f) == FP_SUBNORMAL);
    int sum;
    bool overflows = __builtin_add_overflow(INT32_MAX, 1L, &sum);
    printf("%d %d %d %d\n", overflows, sum, __builtin_clz(byte), __builtin_popcountll(-1));
}
