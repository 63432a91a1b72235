// A signal's handler exits from a block that calls nothing.
#include <signal.h>
#include <stdlib.h>

static void leave(int number) { exit(number != SIGSEGV); }

static int value;
static int *volatile cells[5] = {&value, &value, &value, &value};

int main(void) {
  signal(SIGSEGV, leave);
  for (int i = 0; i < 5; i++)
    if (i % 2 == 0)
      *cells[i] += i;
  return 1;
}
