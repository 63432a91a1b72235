#include "shapes.h"

#define CALL(keyword, name, last) { \
    keyword name value = {3}; \
    value.last = 21; \
    printf(#name ": %zu %zu %g %g %g %g\n", sizeof value, name##_layout(), \
           (double)name##_alone(value).a, (double)name##_alone(value).last, \
           name##_crowded(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, value, -13, 14), \
           name##_listed(5, value, 1, value, 2, value, 3, value, 4, value, 5)); \
}

int main(void) { EACH(CALL) }
