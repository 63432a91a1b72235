// C that makes clang use the rarer parts of IR. It includes nothing, so it builds for any target.
typedef int four __attribute__((vector_size(16)));
struct packed { char tag; int value; } __attribute__((packed));
struct big { long words[9]; unsigned flag : 3; };
union pun { float real; int bits; char bytes[7]; };

int printf(const char *, ...);
extern int weak_one(void) __attribute__((weak));
_Thread_local int per_thread = 3;
_Atomic int counter;
static const char *const names[] = {"zero", "one\n", "tw\"o" + 1};
struct packed packed = {'p', 7};
union pun pun = {.bits = 1};
long double precise = 0.1L;
int table[100] = {[50] = 1}, *middle = &table[50];

__attribute__((constructor)) static void set_up(void) { counter = 1; }

struct big by_value(struct big big, struct packed small) {
    big.flag += small.value;
    return big;
}

int sum(int count, ...) {
    __builtin_va_list rest;
    __builtin_va_start(rest, count);
    int copies[count], total = 0;
    for (int i = 0; i < count; i++)
        total += copies[i] = __builtin_va_arg(rest, int);
    __builtin_va_end(rest);
    return total + copies[0];
}

int atomics(int expected) {
    __c11_atomic_compare_exchange_weak(&counter, &expected, 2, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
    __c11_atomic_thread_fence(__ATOMIC_SEQ_CST);
    return counter++ + per_thread;
}

int jumps(unsigned which) {
    static void *const targets[] = {&&first, &&second};
    goto *targets[which & 1];
first:
    __asm__ volatile("" : "+r"(which) : : "memory");
second:
    switch (which) {
    case 1 ... 3: return printf("%s %Lf", names[which - 1], precise);
    case 9: __builtin_unreachable();
    default: return __builtin_expect(weak_one != 0, 0) ? weak_one() : -1;
    }
}

four vectors(four a, four b) { return __builtin_shufflevector(a + b, (four)(a < b), 0, 5, 2, -1); }

_Complex double numbers(_Complex double z, float *restrict out, const float *in, int n) {
    int product;
    if (__builtin_mul_overflow(n, n, &product))
        return __builtin_nan("") + __builtin_inff();
    for (int i = 0; i < n; i++)
        out[i] = __builtin_fabsf(in[i]) * 0.1f + __builtin_popcount(i);
    return z * z;
}
