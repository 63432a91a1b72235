// _exit runs no destructor.
#include <unistd.h>

static void check(int i) {
  if (i == 5)
    _exit(0);
}

int main(void) {
  for (int i = 0;; i++)
    if (i % 2)
      check(i);
}
