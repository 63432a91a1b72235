// Every conversion of printf under every combination of flags, on awkward values.
#define _GNU_SOURCE
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

#define COUNT(array) (sizeof array / sizeof *array)

static const char *flags[] = {"", "-", "+", " ", "#", "0", "+0#", "- 0"};
static const char *sizes[] = {"", "12", ".0", ".3", "14.5", ".20"};

static const char *format(size_t flag, size_t size, const char *length, char conversion) {
    static char text[32];
    sprintf(text, "[%%%s%s%s%c]", flags[flag], sizes[size], length, conversion);
    return text;
}

static void through_list(const char *text, ...) {
    char buffer[300];
    va_list list, copy;
    va_start(list, text);
    va_copy(copy, list);
    int length = vsnprintf(buffer, sizeof buffer, text, copy);
    printf("%d %s\n", length, buffer);
    vprintf(text, list);
    va_end(copy);
    va_end(list);
}

int main(void) {
    long integers[] = {0, 1, -1, 255, -32769, INT_MIN, LONG_MAX, LONG_MIN};
    double doubles[] = {0, -0.0, 0.5, 1.5, 2.5, 0.1, 9.9995, 1e-5, 0.00012345, 123456789.125,
                        1e6, 1e100, DBL_MIN / 8, INFINITY, -INFINITY, NAN};
    long double longs[] = {0, 1, 0.1L, -1 / 3.0L, 15.999L, 1e40L, LDBL_EPSILON};
    const char *lengths[] = {"", "hh", "l"};
    for (size_t flag = 0; flag < COUNT(flags); flag++) {
        for (size_t size = 0; size < COUNT(sizes); size++) {
            for (const char *c = "duoxX"; *c; c++)
                for (size_t length = 0; length < COUNT(lengths); length++)
                    for (size_t i = 0; i < COUNT(integers); i++)
                        printf(format(flag, size, lengths[length], *c), integers[i]);
            puts("");
            for (const char *c = "feGa"; *c; c++) {
                for (size_t i = 0; i < COUNT(doubles); i++) printf(format(flag, size, "", *c), doubles[i]);
                puts("");
                for (size_t i = 0; i < COUNT(longs); i++) printf(format(flag, size, "L", *c), longs[i]);
                puts("");
            }
            printf(format(flag, size, "", 's'), "a string");
            printf(format(flag, size, "", 's'), NULL);
            printf(format(flag, size, "", 'c'), 'x');
            printf(format(flag, size, "", 'p'), NULL);
            printf(format(flag, size, "", 'p'), (void *)0x1234);
        }
    }
    printf("%f %Lg %Le %.1080f\n", DBL_MAX, LDBL_MAX, LDBL_MIN, DBL_TRUE_MIN);
    printf("%*d|%-*d|%*d|%.*f|%.*f|%%|%ls\n", 5, 1, 5, 2, -5, 3, 2, 1.0, -1, 1.0, L"wide");
    printf("%2$s %1$d %3$*1$d\n", 4, "second", 7);
    printf("%zu %td %jd %lld %hd\n", (size_t)-1, (ptrdiff_t)-2, (intmax_t)-3, -4LL, 70000);

    char small[4], unterminated[2] = {'o', 'k'}, *made;
    int so_far, wanted = snprintf(small, sizeof small, "%d%n", 123456, &so_far);
    printf("%d %d %s %.2s %d\n", wanted, so_far, small, unterminated, snprintf(NULL, 0, "%s", "four"));
    if (asprintf(&made, "%s-%d", "heap", 1) > 0) puts(made);
    free(made);

    through_list("%d %f %Lf %s %d %d %d %d %d %f %f %f %f %f %f %f %f %Lf %ld\n", 1, 2.0, 3.0L, "four", 5, 6, 7, 8, 9,
                 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0L, 10L);
    volatile double zero = 0;
    printf("%f %f %f\n", zero / zero, 1 / zero, sqrt(zero - 1));
    return fprintf(stderr, "to stderr\n");
}
