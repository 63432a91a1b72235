#include <stdio.h>
#include <limits.h>

#define STRING(x) #x
#define EXPANDED(...) STRING((__VA_ARGS__))
#define JOIN(a, b) a##b
#define TWICE(f, x) f(f(x))
#define NEXT(x) ((x) + 1)
#define SAY(format, ...) printf(format "\n", ##__VA_ARGS__)
#define self self + other
#define other self
#define EMPTY
#define LATER(x) x EMPTY

#if defined(NEXT) && (UINT_MAX > 0 ? -1 < 0 : 0) && !(-1 < 0u) && 'a' == 97 && (0 && 1 / 0) == 0
#define VERDICT "taken"
#elif 1
#error not taken
#else
  this is not C, and it's never read
#endif

int main(void) {
    int JOIN(val, ue) = JOIN(1, 2) + JOIN(, 3);
    SAY("%d %d %s", value, TWICE(NEXT, 1), VERDICT);
    SAY("no arguments");
    puts(STRING(a  "b\n"   '\''));
    puts(EXPANDED(self, LATER(NEXT)(1)));
#undef NEXT
#ifndef NEXT
    SAY("%d %d %d", __LINE__, __COUNTER__, __COUNTER__);
#endif
#line 500
    SAY("%d %s", __LINE__, __func__);
    pu\
ts("joined" " strings");
}
