// Both sides of many calls. With only CALLER or CALLEE defined, it is one side.
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct { char bytes[3]; } Three;
typedef struct { int whole; float part; double more; } Mixed;
typedef struct { float x, y, z; } Floats;
typedef struct { long a, b; } Pair;
typedef struct { long values[5]; } Large;
typedef struct { char text[300]; } Huge;
typedef struct { _Alignas(64) int value; } Aligned;
typedef float Vector __attribute__((vector_size(16)));

long many(char, short, int, long, bool, unsigned char, signed char, unsigned short, long);
double reals(double, float, double, double, double, double, double, double, float, int, double);
Three three(Three);
Mixed mixed(int, Mixed);
Floats floats(Floats, Floats);
Pair pair(long, long, long, long, long, Pair, long);
Large large(Large, int, Large);
int huge(int, Huge, Aligned);
__int128 wide(long, __int128, long, long, long, __int128);
Vector vector(Vector, float);
_Complex double product(_Complex double, _Complex float);
signed char narrow(int);
double variadic(const char *, ...);
long apply(long (*)(long, long), long);

#ifdef CALLEE
long many(char a, short b, int c, long d, bool e, unsigned char f, signed char g, unsigned short h, long i) {
    return a + 2 * b + 3 * c + 5 * d + 7 * e + 11 * f + 13 * g + 17 * h + 19 * i;
}
double reals(double a, float b, double c, double d, double e, double f, double g, double h, float i, int j, double k) {
    return a - b * 2 + c * 3 - d * 4 + e * 5 - f * 6 + g * 7 - h * 8 + i * 9 - j + k / 2;
}
Three three(Three t) { return (Three){{t.bytes[2], t.bytes[0], t.bytes[1]}}; }
Mixed mixed(int n, Mixed m) { return (Mixed){m.whole + n, m.more, m.part}; }
Floats floats(Floats a, Floats b) { return (Floats){a.x + b.z, a.y * b.y, a.z - b.x}; }
Pair pair(long a, long b, long c, long d, long e, Pair p, long f) { return (Pair){p.b + a + b + c, p.a * f - d - e}; }
Large large(Large a, int n, Large b) {
    for (int i = 0; i < 5; i++) a.values[i] += n * b.values[4 - i];
    return a;
}
int huge(int n, Huge h, Aligned a) {
    Aligned *volatile address = &a;
    return ++h.text[n] + a.value + (long)address % 64;
}
__int128 wide(long a, __int128 b, long c, long d, long e, __int128 f) { return a * b + (f << c) / d - e; }
Vector vector(Vector v, float f) { return v * f + __builtin_shufflevector(v, v, 1, 2, 3, 0); }
_Complex double product(_Complex double a, _Complex float b) { return a * b; }
signed char narrow(int n) { return n; }
double variadic(const char *kinds, ...) {
    va_list list, copy;
    va_start(list, kinds);
    va_copy(copy, list);
    double sum = va_arg(copy, int);
    for (; *kinds; kinds++) {
        sum *= 1.5;
        if (*kinds == 'i') sum += va_arg(list, int);
        if (*kinds == 'd') sum += va_arg(list, double);
        if (*kinds == 'm') sum += va_arg(list, Mixed).more;
        if (*kinds == 'l') sum += va_arg(list, Large).values[3];
    }
    va_end(copy);
    va_end(list);
    return sum;
}
long apply(long (*function)(long, long), long n) { return function(n, n + 1); }
#endif

#ifdef CALLER
static long difference(long a, long b) { return 3 * a - b; }

int main(int count, char **words) {
    printf("%ld\n", many(-count, -300, 7, 1L << 40, count, 200 * count, -100 * count, 60000, -5));
    printf("%g\n", reals(1, 2, 3, 4, 5, 6, 7, 8, 9.5, count, 11));
    Three t = three((Three){{1, 2, count}});
    printf("%d %d %d\n", t.bytes[0], t.bytes[1], t.bytes[2]);
    Mixed m = mixed(4, (Mixed){count, 2.5, 8.25});
    printf("%d %g %g\n", m.whole, m.part, m.more);
    Floats f = floats((Floats){1, 2, count}, (Floats){4, 5, 6});
    printf("%g %g %g\n", f.x, f.y, f.z);
    Pair p = pair(1, 2, 3, 4, 5, (Pair){60, 70}, 8);
    printf("%ld %ld\n", p.a, p.b);
    Large l = {{1, 2, 3, 4, count}}, sum = large(l, 10, l);
    printf("%ld %ld %ld\n", l.values[0], sum.values[0], sum.values[4]);
    Huge h = {.text[299] = 40};
    int found = huge(299, h, (Aligned){count});
    printf("%d %d\n", found, h.text[299]);
    __int128 w = wide(-3, (__int128)count << 70, 65, 7, 9, 12345);
    printf("%lx %lx\n", (long)(w >> 64), (long)w);
    Vector v = vector((Vector){1, 2, 3, count}, 0.5f);
    printf("%g %g %g %g\n", v[0], v[1], v[2], v[3]);
    _Complex double z = product(1 + 2i, count - 4.0if);
    printf("%g %g %d\n", __real__ z, __imag__ z, narrow(200 * count));
    printf("%g\n", variadic("idmliiiiiddddddddm", 1, 2.0, m, l, 3, 4, 5, 6, 7, .1, .2, .3, .4, .5, .6, .7, .8, m));
    printf("%ld\n", apply(difference, count));
}
#endif
