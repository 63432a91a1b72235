// Each line that is marked gets one warning, and no other line gets any.
// RUN: for part in PRAGMAS OTHERS; do passwalk opt %s -D$part -disable-output 2>&1; done | sed -n 's/.*\.c:\([0-9]*\):[0-9]*: warning.*/\1/p' | sort -n > said && grep -n '// warns$' %s | cut -d: -f1 | diff - said
#ifdef OTHERS
__attribute__((noinlin)) void misspelled(void); // warns
[[packed]] int no_namespace; // warns
[[vendor::thing(1, [2])]] int foreign; // warns
__attribute__((packed)) struct before { char c; int i; }; // warns
typedef struct { char c; int i; } after __attribute__((packed)); // warns
__attribute__((constructor)) int no_function; // warns
struct outer { struct before; int i; }; // warns
int aligned_cast = (int __attribute__((aligned(8))))1; // warns
#else
#pragma made up // warns
#pragma pack(3) // warns
#pragma pack(pop) // warns
#pragma GCC optimize("O3") // warns
#pragma unroll // warns
#pragma GCC diagnostic ignored "-Wall"
#pragma STDC FP_CONTRACT OFF
__attribute__((__pure__, nonnull(1), format(printf, 1, 2), deprecated("old"))) int harmless(const char *, ...);
void (*fatal)(void) __attribute__((noreturn));
void f(int n __attribute__((unused))) {
  int local __attribute__((section("data"))); // warns
  int labelled asm("name"); // warns
#pragma omp parallel for // warns
  for (;;) [[gnu::noinline]] f(1); // warns
}
#endif
