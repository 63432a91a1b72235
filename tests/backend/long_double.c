// Both sides of calls with long doubles. With only CALLER or CALLEE defined, it is one side.
#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

typedef struct { long double value; } Wrapped;
typedef struct { char tag; long double value; } Tagged;

long double among(int, long double, double, long, long, long, long, long, long, long double, float);
Wrapped wrapped(Wrapped);
Tagged tagged(Tagged, long double);
_Complex long double quotient(_Complex long double, _Complex long double);
long double variadic(const char *, ...);
long double series(int);
long double fibonacci(int);
long double third(void);
void ignore(void);
int classify(long double, long double);
unsigned long whole(long double, unsigned long);

#ifdef CALLEE
long double among(int a, long double b, double c, long d, long e, long f, long g, long h, long i,
                  long double j, float k) {
    return (a - b) / c + d * e - f + g * h / (i - j) + k;
}
Wrapped wrapped(Wrapped w) { return (Wrapped){-w.value / 7}; }
Tagged tagged(Tagged t, long double x) { return (Tagged){t.tag + 1, t.value > x ? t.value : x}; }
_Complex long double quotient(_Complex long double a, _Complex long double b) { return a * a / b - a; }
long double variadic(const char *kinds, ...) {
    va_list list;
    va_start(list, kinds);
    long double sum = 0;
    for (; *kinds; kinds++)
        sum = sum / 3 + (*kinds == 'L' ? va_arg(list, long double)
                         : *kinds == 'd' ? va_arg(list, double) : va_arg(list, int));
    va_end(list);
    return sum;
}
// The values change places round the loop, and each is used after the next has been computed.
long double series(int count) {
    long double older = 1, newer = 1.5L, sum = 0;
    for (int i = 1; i < count; i++) {
        long double next = older / i + sqrtl(newer);
        sum += next - newer;
        older = newer, newer = next;
    }
    return sum + older;
}
long double fibonacci(int n) { return n < 2 ? n + 0.1L : fibonacci(n - 1) + fibonacci(n - 2); }
// A result that stayed on the x87's stack would fill it after eight calls.
void ignore(void) { third(); }
int classify(long double x, long double y) {
    return !!isnan(x) + 2 * !!isinf(x) + 4 * !!signbit(x) + 8 * !!isnormal(x) + 16 * (x == y) +
           32 * (x < y) + 64 * (x >= y) + 128 * isunordered(x, y);
}
unsigned long whole(long double x, unsigned long n) { return (unsigned long)(n - x) + (short)x; }
#endif

#ifdef CALLER
long double table[] = {0, -0.0L, 0.1L, -LDBL_MAX, LDBL_MIN, LDBL_MIN / 8, INFINITY, NAN};

long double third(void) { return 1 / 3.0L; }

int main(void) {
    for (int i = 0; i < 20; i++) ignore();
    printf("%La\n", among(1, 0.1L, 3, 4, 5, 6, 7, 8, 9, 0.7L, 11));
    printf("%La\n", wrapped((Wrapped){2}).value);
    Tagged t = tagged((Tagged){'a', 0.3L}, 0.2L);
    printf("%c %La\n", t.tag, t.value);
    _Complex long double z = quotient(__builtin_complex(1.1L, 2.0L), __builtin_complex(3.0L, -0.7L));
    printf("%La %La\n", __real__ z, __imag__ z);
    printf("%La\n", variadic("iLdiiiiiLiL", 1, 0.1L, 2.5, 3, 4, 5, 6, 7, 0.8L, 9, 1e-3L));
    printf("%La %La\n", series(50), fibonacci(12));
    for (int i = 0; i < 8; i++)
        printf("%La %d\n", table[i], classify(table[i], table[(i + 1) % 8]));
    printf("%lu\n", whole(2.75L, -1));
    int exponent;
    long double integral, fraction = modfl(series(9), &integral), scaled = frexpl(series(8), &exponent);
    printf("%La %La %La %d\n", integral, fraction, scaled, exponent);
}
#endif
