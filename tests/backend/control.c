// Frames, jumps and memory: the parts of C that are more than arithmetic.
#include <alloca.h>
#include <emmintrin.h>
#include <limits.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline)) static

static volatile int one = 1;

APART long touch(void *memory, long size, long align) {
    memset(memory, size, size);
    return (long)memory % align + ((char *)memory)[size - 1];
}

APART long eight(long a, long b, long c, long d, long e, long f, long g, long h) {
    return a + b * 2 + c * 3 + d * 4 + e * 5 + f * 6 + g * 7 + h * 8 + one;
}

APART long over_aligned(long a, long b, long c, long d, long e, long f, long g) {
    _Alignas(128) char line[40];
    return touch(line, 40, 128) + eight(g, f, e, d, c, b, a, line[3]);
}

APART long variable_frames(int n) {
    _Alignas(64) char fixed[10];
    char *kept = alloca(n), *aligned = __builtin_alloca_with_align(n, 2048);
    long sum = touch(fixed, 10, 64) + touch(kept, n, 16) + touch(aligned, n, 256);
    for (int round = 0; round < 100000; round++) {
        int row[n + round % 300];
        sum += touch(row, sizeof row, 4) + eight(1, 2, 3, 4, 5, 6, sum & 7, round) + row[0];
    }
    return sum + kept[0] + aligned[n - 1] + fixed[0];
}

static jmp_buf landing;

APART void fail(long value) { longjmp(landing, value ? 1 : 2); }

// More values than registers live across setjmp, and as many others take their places after it.
#define TEN(f, x) f(x##0) f(x##1) f(x##2) f(x##3) f(x##4) f(x##5) f(x##6) f(x##7) f(x##8) f(x##9)
#define MAKE(name) long name = eight(__COUNTER__, one, 0, 0, 0, 0, 0, 0);
#define MIX(name) sum = sum * 3 + name;

APART long survives_longjmp(void) {
    TEN(MAKE, a) TEN(MAKE, b)
    if (setjmp(landing) == 1) {
        long sum = 0;
        TEN(MIX, a) TEN(MIX, b)
        return sum;
    }
    long sum = 0;
    TEN(MAKE, c) TEN(MAKE, d) TEN(MIX, d) TEN(MIX, c)
    fail(sum);
    return 0;
}

APART long switches(long n) {
    long sum = 0;
    switch (n) {
    case LONG_MIN: sum += one;
    case -3: sum += one; break;
    case -2: sum -= one;
    case 0: sum += 5 * one; break;
    case 1 ... 4: sum = eight(n, 1, 1, 1, 1, 1, 1, 1); break;
    case 7: sum = 9 + one; break;
    case 100 ... 140: sum = n * one; break;
    case 1000: case 5000: sum = one << 3; break;
    case 1L << 40: case LONG_MAX: sum = one << 4; break;
    }
    switch ((unsigned char)n) {
    case ' ': case '\t': case '\n': case '\r': case 60: sum += one; break;
    case 250: case 252: case 254: case 255: sum ^= one; break;
    }
    switch ((unsigned)n) {
    case 0xfffffffe: sum += one;
    case 0xffffffff: sum *= 3 * one;
    case 0xfffffffc: sum -= one;
    case 0xfffffffb: sum <<= one;
    }
    return sum;
}

APART int threaded(const char *code) {
    static void *const handlers[] = {&&stop, &&add, &&twice, &&nothing};
    int value = 0;
    goto *handlers[*code++];
add: value += one; goto *handlers[*code++];
twice: value *= 2;
nothing: goto *handlers[*code++];
stop: return value;
}

APART int is_odd(long n);
APART int is_even(long n) { if (n == 0) return 1; __attribute__((musttail)) return is_odd(n - 1); }
APART int is_odd(long n) { if (n == 0) return 0; __attribute__((musttail)) return is_even(n - 1); }

static _Thread_local long own[4] = {1, 2, 3, 4};
static atomic_long total;
static _Atomic short flags;
static _Atomic double weight;

static void *count(void *step) {
    for (int round = 0; round < 50000; round++) {
        own[round & 3] += (long)step;
        total += 3, total -= 1, flags ^= round, weight += 0.5;
        for (long seen = total; !atomic_compare_exchange_weak(&total, &seen, seen + 1);) {}
    }
    atomic_thread_fence(memory_order_seq_cst);
    return (void *)own[2];
}

#define COPY(n) memmove(text + 1, text, n), memcpy(text + 300, text + 2, n), memset(text + 400 + n, n, n);

APART unsigned copies(void) {
    char text[800];
    unsigned hash = 0;
    for (int i = 0; i < 800; i++) text[i] = i * one;
    COPY(129) COPY(128) COPY(47) COPY(16) COPY(15) COPY(7) COPY(3) COPY(1) COPY(0)
    for (int i = 0; i < 800; i++) hash = hash * 31 + text[i];
    return hash;
}

struct __attribute__((packed)) Fields { int a : 3; unsigned long b : 37; long c : 60; unsigned d : 19; };

APART long bit_fields(struct Fields *f) {
    f->a--, f->b *= 12345, f->c = -f->c - f->b, f->d += f->a;
    return f->a + f->b + f->c + f->d;
}

APART int intrinsics(void) {
    __m128i x = _mm_set_epi16(1, -2, 300, 4, -500, 6, 7, one);
    __m128i y = _mm_packs_epi32(_mm_madd_epi16(x, x), _mm_srai_epi32(x, one));
    return _mm_movemask_epi8(y) + _mm_cvtsi128_si32(_mm_sad_epu8(_mm_mulhi_epi16(x, y), y));
}

int main(void) {
    printf("%ld %ld %ld\n", over_aligned(1, 2, 3, 4, 5, 6, one), variable_frames(33 * one), survives_longjmp());
    unsigned long hash = switches(LONG_MIN) + 3 * switches(LONG_MAX) + 7 * switches(1L << 40);
    for (long n = -300; n < 5100; n++) hash = hash * 31 + switches(n);
    printf("%lx %d %d\n", hash, threaded("\1\2\3\1\2\2\1"), is_even(10000001L * one));
    pthread_t thread;
    void *theirs;
    pthread_create(&thread, 0, count, (void *)5);
    long mine = (long)count((void *)2);
    pthread_join(thread, &theirs);
    printf("%ld %ld %ld %d %g\n", mine, (long)theirs, atomic_exchange(&total, 0), flags, weight);
    struct Fields fields = {-4 * one, 99999999999, 1L << 58, 1};
    printf("%x %ld %d\n", copies(), bit_fields(&fields), intrinsics());
}
