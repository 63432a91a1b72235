// Control leaves blocks in the middle, and comes back into them: longjmp, and exit in a callee.
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static jmp_buf again;
static int total;

static void descend(int depth) {
  if (depth % 7 == 3)
    longjmp(again, 1);
  if (depth > 0)
    descend(depth - 1);
  total += depth;
}

static int price(int kind) {
  switch (kind % 6) {
  case 0:
  case 2:
    return 1;
  case 1:
  case 5:
    total++;
  }
  return kind > 20 && total % 2;
}

static void finish(int round) {
  for (int i = 0; i < round; i++)
    if (i == 28)
      exit(0);
}

static void farewell(void) {
  for (int i = 0; i < 3; i++)
    total += price(i);
}

__attribute__((destructor(200))) static void last(void) {
  if (total > 0)
    printf("%d\n", total);
}

int main(void) {
  atexit(farewell);
  for (volatile int round = 0; round < 100; round++) {
    if (setjmp(again) == 0)
      descend(round % 5);
    total += price(round);
    finish(round);
  }
  return 1;
}
