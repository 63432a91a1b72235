#include "shapes.h"

#define DEFINE(keyword, name, last) \
    keyword name name##_alone(keyword name value) { \
        value.last += 1; \
        return value; \
    } \
    double name##_crowded(long a, long b, long c, long d, long e, double f, double g, double h, double i, double j, \
                          double k, double l, keyword name value, short m, float n) { \
        return a + e + f + l + value.last * 100 + m + n; \
    } \
    double name##_listed(int count, ...) { \
        va_list list; \
        double sum = 0; \
        va_start(list, count); \
        while (count--) { \
            sum = 2 * sum + va_arg(list, keyword name).last; \
            sum += va_arg(list, int); \
        } \
        va_end(list); \
        return sum; \
    } \
    size_t name##_layout(void) { return 100 * sizeof(keyword name) + _Alignof(keyword name); }
EACH(DEFINE)
