// The corners of C that make clang emit unusual IR.
#include <alloca.h>
#include <limits.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HIDE(value) ({ __typeof__((value) + 0) volatile hidden = (value); hidden; })
#define APART __attribute__((noinline))

struct mixed { int count; double weight; };
struct floats { float x, y, z; };
struct large { long values[5]; };
struct padded { char tag; long value; char last; };

APART static struct floats scale(struct floats point, float by) { return (struct floats){point.x * by, point.y * by, point.z * by}; }
APART static struct large bump(struct large copy) { copy.values[2]++; return copy; }
APART static struct padded half_filled(void) { struct padded result; result.value = 9; return result; }

APART static void variadic(const char *kinds, ...) {
    va_list list;
    va_start(list, kinds);
    for (; *kinds; kinds++) {
        switch (*kinds) {
        case 'i': printf("%d ", va_arg(list, int)); break;
        case 'd': printf("%g ", va_arg(list, double)); break;
        case 'L': printf("%Lg ", va_arg(list, long double)); break;
        case 'm': { struct mixed value = va_arg(list, struct mixed); printf("%d/%g ", value.count, value.weight); break; }
        case 'f': printf("%g ", va_arg(list, struct floats).z); break;
        case 'l': printf("%ld ", va_arg(list, struct large).values[4]); break;
        }
    }
    va_end(list);
    puts("");
}

static void calls(void) {
    struct large large = {{1, 2, 3, 4, 5}}, bumped = bump(large);
    struct floats point = scale((struct floats){1, 2, 3}, 1.5f);
    struct padded carried = half_filled(), again = carried;
    printf("%ld %ld %g %ld\n", large.values[2], bumped.values[2], point.z, again.value);
    struct mixed mixed = {7, 0.5};
    variadic("imdfLlimmmmffffdiL", 1, mixed, 2.0, point, 3.0L, large, 4, mixed, mixed, mixed, mixed, point, point, point, point, 5.0, 6, 7.0L);
}

struct __attribute__((packed)) many_bits { unsigned a : 31; int b : 30; unsigned c : 29; long d : 61; unsigned e : 3; int f : 27; unsigned g : 19; };
struct few_bits { unsigned flag : 1; int small : 5; unsigned never_set : 9; };

APART static void bit_fields(void) {
    struct many_bits many;
    many.b = HIDE(-5), many.d = HIDE(-1234567890123L), many.f = 77;
    many.d += many.b * many.f;
    struct few_bits *few = malloc(sizeof *few);
    few->flag = HIDE(1), few->small = HIDE(-3);
    if (few->flag && few->small < 0) few->small++;
    printf("%d %ld %d %d\n", many.b, (long)many.d, many.f, few->small);
    free(few);
}

static void numbers(void) {
    unsigned __int128 wide = (unsigned __int128)HIDE(ULONG_MAX) * 1000003;
    __int128 negative = -(__int128)wide / 77;
    printf("%lx %lx %ld %g\n", (long)(wide >> 64), (long)(wide % 1000), (long)(negative >> 20), (double)negative);
    switch (wide >> HIDE(64)) { case 1000002: puts("wide case"); break; case 5: case 9: puts("wrong"); }
    long double third = HIDE(1.0L) / 3;
    printf("%La %ld %d %a %lu\n", third * third - 1e-10L, (long)(third * 1e18L), third > 1 / 3.0, (float)third, (unsigned long)HIDE(1.8e19));
    printf("%a %a %d %u\n", (double)HIDE(ULONG_MAX), (float)HIDE(LONG_MIN + 1), (int)HIDE(-2147483648.9), (unsigned)HIDE(-0.9));
    __float128 quad = HIDE((__float128)1) / 3;
    printf("%a\n", (double)(quad - (double)quad));

    unsigned bits = HIDE(0x00f01234u);
    int sum, overflowed = __builtin_add_overflow(HIDE(INT_MAX), 1, &sum);
    long product;
    printf("%d %d %d %x %x %x\n", __builtin_popcount(bits), __builtin_clz(bits), __builtin_ctz(bits), __builtin_bswap32(bits),
           __builtin_bitreverse32(bits), bits << 12 | bits >> 20);
    printf("%d %d %d %d\n", overflowed, sum, __builtin_mul_overflow(HIDE(1L << 40), 1UL << 23, &product), __builtin_constant_p(bits));
}

typedef int ints __attribute__((vector_size(16)));
typedef float singles __attribute__((vector_size(16)));
typedef unsigned char bytes __attribute__((vector_size(16)));

APART static void masked(int *restrict out, const int *restrict in, const int *restrict index, int count) {
    for (int i = 0; i < count; i++)
        if (index[i] & 1) out[i] = in[i] + in[index[i]];
}

static void vectors(void) {
    ints a = {HIDE(1), -2, 3, 400}, b = a * a - (a >> 1), less = a < b;
    singles halves = __builtin_convertvector(b, singles) / 2;
    ints mixed = __builtin_shufflevector(a, b, 7, 0, 5, 2);
    mixed[HIDE(1)] = ((bytes)a)[HIDE(13)];
    printf("%d %d %g %d %d\n", b[3], less[0], halves[1], mixed[0], mixed[1]);

    int in[67], out[67], index[67], most = 0, count = HIDE(67), has_zero = 0;
    unsigned char pixels[67];
    long total = 0;
    for (int i = 0; i < count; i++) in[i] = i * i - 50, index[i] = i * 7 % 67, pixels[i] = i * 5;
    masked(out, in, index, count);
    for (int i = 0; i < count; i++) pixels[i] = pixels[i] > 155 ? 255 : pixels[i] + 100;
    for (int i = 0; i < count; i++) most = abs(in[i]) > most ? abs(in[i]) : most, has_zero |= in[i] == 14;
    for (int i = 0; i < count; i++) total += pixels[i] + (index[i] & 1 ? out[i] : 0);
    printf("%d %d %ld\n", most, has_zero, total);
}

static jmp_buf escape;

APART static int dive(int depth) {
    char scratch[depth + 1];
    memset(scratch, depth, sizeof scratch);
    if (depth == 5) longjmp(escape, scratch[5]);
    return dive(depth + 1) + scratch[0];
}

static int escaping_order(const void *left, const void *right) { longjmp(escape, 0); }

APART static const char *name_of(int number) {
    switch (number) { case 0: return "zero"; case 1: return "one"; case 2: return "two"; case 3: return "three"; default: return "many"; }
}

static void control(void) {
    volatile int rounds = 0;
    int order[2] = {2, 1};
    switch (setjmp(escape)) {
    case 0: rounds++; dive(0);
    case 5: rounds++; qsort(order, 2, sizeof *order, escaping_order);
    case 1: printf("%d rounds\n", rounds);
    }
    static void *const steps[] = {&&twice, &&add, &&done};
    int program[] = {1, 0, 0, 1, 2}, *next = program, value = HIDE(0);
    goto *steps[*next++];
twice: value *= 2; goto *steps[*next++];
add: value += 3; goto *steps[*next++];
done: printf("%d\n", value);

    for (int i = 0; i < 3000; i++) {
        int row[HIDE(1000)];
        row[i % 1000] = i;
        value += HIDE(row[i % 1000]) & 1;
    }
    char *temporary = alloca(HIDE(8));
    for (int i = 0; i < HIDE(5); i++) printf("%s ", strcpy(temporary, name_of(i)));
    __asm__ volatile("" ::: "memory");
    printf("%d\n", value);
}

static _Thread_local int per_thread = 3;
static int table[4] = {1, 2, 3, 4}, *middle = &table[2];
extern int other_name[4] __attribute__((alias("table")));
extern int absent(void) __attribute__((weak));

static void globals(void) {
    static atomic_int counter = 5;
    int expected = 7, before = atomic_fetch_add(&counter, 2), swapped = atomic_compare_exchange_strong(&counter, &expected, 20);
    printf("%d %d %d ", before, swapped, atomic_compare_exchange_strong(&counter, &expected, 30));
    printf("%d %d\n", expected, atomic_exchange(&counter, 1));
    uintptr_t marked = (uintptr_t)middle | 1;
    printf("%d %d %d %d %d\n", per_thread++, middle[-1], other_name[3], absent == NULL, *(int *)(HIDE(marked) & ~(uintptr_t)1));
}

int main(int count, char **arguments) {
    calls();
    bit_fields();
    numbers();
    vectors();
    control();
    globals();
    return arguments[count] == NULL ? count : 99;
}
