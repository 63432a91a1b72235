// stdlib, string, ctype, math and time.
#define _GNU_SOURCE
#include <complex.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// Keeps the optimizer from working a call out by itself.
#define HIDE(value) ({ __typeof__((value) + 0) volatile hidden = (value); hidden; })

struct pair { char key; int order; };
static int comparisons;

static int by_key(const void *left, const void *right) {
    comparisons++;
    return ((const struct pair *)left)->key - ((const struct pair *)right)->key;
}

static int sign(int value) { return (value > 0) - (value < 0); }
static void first_handler(void) { puts("first registered"); }
static void second_handler(void) { puts("second registered"); }
__attribute__((constructor(200))) static void later(void) { puts("constructor 200"); }
__attribute__((constructor(101))) static void sooner(void) { puts("constructor 101"); }
__attribute__((destructor(200))) static void end_sooner(void) { puts("destructor 200"); }
__attribute__((destructor(101))) static void end_later(void) { puts("destructor 101"); }

static void standard(void) {
    unsigned seeds[] = {0, 42, 3000000000u}, state = 7;
    printf("%d\n", rand());
    for (int i = 0; i < 3; i++) {
        srand(seeds[i]);
        srand48(seeds[i]);
        printf("%d %d %.17g", rand(), rand_r(&state), drand48());
        printf(" %ld %ld\n", random(), lrand48());
    }
    struct pair pairs[100];
    for (int i = 0; i < 100; i++) pairs[i].key = rand() % 20, pairs[i].order = i;
    qsort(pairs, 100, sizeof *pairs, by_key);
    for (int i = 0; i < 100; i++) printf("%d ", pairs[i].order);
    for (struct pair key = {-1, 0}; key.key < 22; key.key += 3) {
        struct pair *found = bsearch(&key, pairs, 100, sizeof *pairs, by_key);
        printf("(%d)", found ? found->order : -1);
    }
    char words[][8] = {"pear", "fig", "apple"};
    qsort(words, 3, sizeof *words, (int (*)(const void *, const void *))strcmp);
    printf("\n%d %s %s %s\n", comparisons, words[0], words[1], words[2]);

    div_t small = div(HIDE(-7), 2);
    ldiv_t large = ldiv(HIDE(1L << 40), -7);
    printf("%d %d %ld %ld %ld\n", small.quot, small.rem, large.quot, large.rem, labs(HIDE(-5L)));
    int *grown = NULL;
    for (int i = 0; i < 500; i++) (grown = realloc(grown, (i + 1) * sizeof *grown))[i] = i;
    void *aligned = aligned_alloc(256, 512);
    printf("%d %d %d\n", grown[321], (int)((uintptr_t)aligned % 256), HIDE((char *)malloc(HIDE(SIZE_MAX))) == NULL);
    free(aligned);
    free(grown);
}

static void strings(void) {
    const char *text = HIDE("the quick brown fox");
    char buffer[64], *rest;
    printf("%s|%s|%s|%s|%s\n", strchr(text, 'q'), strrchr(text, 'o'), strstr(text, "row"), strpbrk(text, "xk"), strstr(text, ""));
    printf("%d %d %d\n", strchr(text, 'z') == NULL, strchr(text, HIDE(0)) == text + 19, memchr(text, 'x', 5) == NULL);
    printf("%zu %zu %zu %zu\n", strlen(text), strnlen(text, 4), strspn(text, "eht "), strcspn(text, "bc"));
    printf("%d %d %d %d %d\n", sign(strcmp(text, "the")), sign(strncmp(text, "them", 3)), sign(strcasecmp(text, "THE R")),
           sign(memcmp(text, "the z", 5)), sign(strcmp(HIDE("\xe9"), "e")));
    strncpy(buffer, text, 30);
    strncat(strcat(buffer, ",,jumps"), HIDE(" over it"), 5);
    memmove(buffer + 1, buffer, HIDE(8));
    char *copy = strdup(buffer), *part = strndup(buffer, 3);
    for (char *word = strtok(buffer, " ,"); word; word = strtok(NULL, " ,")) printf("[%s]", word);
    rest = copy;
    for (char *field; (field = strsep(&rest, ","));) printf("<%s>", field);
    stpcpy(stpcpy(buffer, part), "=a;b");
    for (char *word = strtok_r(buffer, "=;", &rest); word; word = strtok_r(NULL, "=;", &rest)) printf("{%s}", word);
    free(copy);
    free(part);

    int (*volatile tests[])(int) = {isalpha, isdigit, isspace, isupper, islower, ispunct, isalnum, isprint, isgraph, iscntrl, isxdigit, isblank, toupper, tolower};
    for (int c = -1; c < 256; c++) {
        printf("\n%d %d %d %d %d:", isalpha(c), isspace(c), ispunct(c), toupper(c), tolower(c));
        for (int i = 0; i < 14; i++) printf(" %d", tests[i](c));
    }
}

static void maths(void) {
    double values[] = {0, -0.0, 0.5, -0.75, 1, 2.5, -3.5, 10, 1234.5678};
    for (int i = 0; i < 9; i++) {
        double x = HIDE(values[i]), whole;
        int exponent;
        printf("\n%.12g %.12g %.12g %.12g %.12g %.12g %.12g", sin(x), cos(x), tan(x), exp(x), atan2(x, 2), tanh(x), cbrt(x));
        printf(" %.12g %.12g %.12g %.12g %.12g %.12g %.12g", log(x), log2(x), log10(x), asin(x), acos(x), pow(x, 1.5), hypot(x, 3));
        printf(" %a %a %a %a %a %a %a %ld", sqrt(x), floor(x), ceil(x), round(x), rint(x), trunc(x), fmod(7, x), lround(x));
        printf(" %a %a %a %a %a", fmin(x, 1), fmax(x, 1), copysign(2, x), ldexp(x, 70), fma(x, x, 0.1));
        printf(" %.5g %.5g %a %La %La", sinf(x), powf(2, x), sqrtf(x), sqrtl(fabsl(x)), floorl(x));
        printf(" %a %a", frexp(x, &exponent), modf(x, &whole));
        printf(" %d %a %d %d %d %d", exponent, whole, isnan(x / x), isinf(1 / x), fpclassify(x), signbit(x) != 0);
    }
    errno = 0;
    double root = HIDE(sqrt(HIDE(-1.0)));
    printf("\n%d %d\n", isnan(root), errno == EDOM);
    double complex z = HIDE(3.0) + 4 * I, quotient = z * z / (1 - 2 * I);
    float complex narrow = (HIDE(1.0f) + 2 * I) / (float complex)z;
    printf("%g %g %g %g %g %g %g\n", creal(quotient), cimag(quotient), cabs(z), creal(csqrt(z)), cimag(cexp(z)), crealf(narrow), cabsf(narrow));
}

static void times(void) {
    time_t moments[] = {0, 951782400, 1709251199, -1, 4102444800};
    for (int i = 0; i < 5; i++) {
        char text[200];
        struct tm date = *gmtime(&moments[i]);
        strftime(text, sizeof text, "%F %T %a %A %b %B %j %U %W %u %I%p %y %e %D %%", &date);
        printf("%s %s", text, asctime(&date));
        date.tm_mon += 14;
        date.tm_mday -= 45;
        time_t moved = timegm(&date);
        printf("%.0f %d %d\n", difftime(moved, moments[i]), date.tm_wday, date.tm_yday);
    }
}

int main(void) {
    atexit(first_handler);
    atexit(second_handler);
    standard();
    strings();
    maths();
    times();
    exit(259);
}
