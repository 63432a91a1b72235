// An asm with no instructions: its operands are evaluated, and a tied output is its input.
#include <stdio.h>

static int calls;
static int next(void) { return ++calls; }
struct pair { int a, b; };
struct flags { unsigned low : 3, high : 5; };
asm("");

int main(void) {
  int x = 5, y = 0, cells[4] = {1, 2, 3, 4}, *p = cells;
  long wide = 0;
  double real = 1.5;
  float single = 2.5f;
  _Bool yes = 1;
  char letter = 'q';
  __int128 huge = 6;
  struct pair pair = {7, 8};
  struct flags flags = {5, 9};

  asm("");
  asm volatile("" ::: "memory", "cc", "%rax");
  asm volatile("\n\t" : : "r"(next()), "g"(next()), "i"(3), "m"(cells[next()]), "r"(cells));
  asm("" : "+r"(x));
  asm("" : "=r"(y) : "0"(x + next()));
  printf("%d %d %d\n", x, y, calls);

  asm("" : "=r"(x), "=r"(y) : "1"(x), "0"(y));
  printf("swapped %d %d\n", x, y);
  asm("" : [out] "=r"(x) : "[out]"(41));
  asm("" : "=a"(y) : "a"(42));
  printf("named %d %d\n", x, y);

  asm("" : "+r"(*p++), "+m"(cells[next() - 4]), "+g"(letter) : : "memory");
  asm("" : "+r,m"(x));
  asm("" : "+x"(real), "+x"(single), "+r"(yes), "+m"(huge), "+m"(pair), "+r"(flags.high));
  printf("%d %d %c %g %g %d %d %d %d\n", *p, calls, letter, real, single, yes, (int)huge, pair.b, flags.high);

  asm("" : "=r"(wide) : "0"(p));
  printf("pointer %d\n", *(int *)wide);
  asm("" : "=g"(y) : "0"(77));
  register long held asm("r12") = 9;
  asm("" : "+r"(held));
  printf("%d %ld\n", y, held);
}
