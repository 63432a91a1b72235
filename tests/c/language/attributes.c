// Attributes and pragmas that change what a program does, in each place where they may stand.
#include <stddef.h>
#include <stdio.h>
#include <string.h>

static void early(void) { puts("early"); }
static void earlier(void) { puts("earlier"); }
static void late(void) { puts("late"); }
__attribute__((used, section(".init_array"))) static void (*at_start)(void) = early;
__attribute__((used, section(".init_array.00200"))) static void (*const first[])(void) = {earlier};
__attribute__((used, section(".fini_array"))) static void (*at_end)(void) = late;
__attribute__((section("numbers"))) int placed = 4;
__attribute__((section(".rodata.numbers"))) const int fixed = 5;
__attribute__((section(".bss.numbers"))) int cleared;
__attribute__((section("code"), visibility("hidden"))) int elsewhere(void) { return placed + fixed + cleared; }

#pragma weak absent
extern int absent;
extern void missing(void) __attribute__((weak));
_Pragma("weak present") int present = 1;

extern int other_name asm("real_name");
int real_name __attribute__((aligned(2))) = 6;
#pragma redefine_extname length strlen
size_t length(const char *);
double own_floor(double x) { return x + 100; }
double floor(double) asm("own_floor");

#pragma GCC visibility push(hidden)
inline __attribute__((gnu_inline)) int old_inline(void) { return 7; }
#pragma GCC visibility pop
__attribute__((optnone, minsize, cold)) static int slow(void) { return 8; }

#define TWO 0x2
#pragma pack(push, outer, TWO)
struct two { char c; long l; };
#pragma pack(push, 1)
struct one { char c; long l; };
#pragma pack(pop, outer)
struct natural { char c; long l; };
#if __has_attribute(packed) && !__has_attribute(made_up)
struct __attribute__((packed)) asked { char c; int i; };
#endif

enum __attribute__((mode(QI))) small { SMALL };
enum __attribute__((aligned(16))) spaced { SPACED };
enum held : long { HELD };
struct modes { int narrow __attribute__((mode(HI))); char after; };
typedef volatile int byte __attribute__((mode(QI)));

static int is_aligned(char a, int b __attribute__((aligned(64)))) { return (size_t)&b % 64 == 0 && b == a; }

int main(void) {
  printf("%d %d %d %d\n", elsewhere(), &absent == 0, missing == 0, present);
  printf("%d %zu %g %d %d\n", other_name, length("four"), floor(1.5), old_inline(), slow());
  printf("%zu %zu %zu %zu\n", sizeof(struct two), sizeof(struct one), sizeof(struct natural), sizeof(struct asked));
  printf("%zu %zu %zu %zu\n", __alignof__(real_name), sizeof(enum small), _Alignof(enum spaced), sizeof HELD);
  printf("%zu %zu %d\n", offsetof(struct modes, after), sizeof(byte), is_aligned(3, 3));

  [[maybe_unused]] [[gnu::aligned(32)]] char local = 0;
  const __auto_type inferred = 1;
  printf("%zu %d\n", (size_t)&local % 32, _Generic(&inferred, const int *: 1, default: 0));
  int sum = 0, offset = 0;
#pragma unroll 2
  for (int i = 0; i < 7; i++)
    switch (i) {
    case 1: sum += 10; __attribute__((fallthrough));
    case 2: sum += 100; [[fallthrough]];
    default: sum++;
    }
  [[maybe_unused]] done: __attribute__((unused));
  char *same = __builtin_assume_aligned(&local, 1, offset++);
  printf("%d %d %d\n", sum, offset, same == &local);

  double nan = __builtin_nan("0x123");
  float short_nan = __builtin_nanf("5");
  unsigned long bits;
  unsigned short_bits;
  memcpy(&bits, &nan, 8);
  memcpy(&short_bits, &short_nan, 4);
  printf("%lx %x\n", bits, short_bits);
}
