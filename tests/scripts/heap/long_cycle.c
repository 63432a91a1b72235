// A graph with too many heap nodes is shared and not cloned, so no function gets a pool for each.
// RUN: { cat %s; for i in $(seq 0 59); do echo "LINK($i, $(((i + 1) % 60)))"; done; } > a.c && passwalk opt a.c '-passes=mem2reg,poolalloc<all>' --explain -o a.ll 2>&1 | grep -c 'too many for DSA' && ! grep -q 'define.*pooled' a.ll && passwalk run a.ll
#include <stdlib.h>
struct cell { struct cell *next; int value; };
#define LINK(this, other) \
  struct cell *f##other(int); \
  struct cell *f##this(int count) { \
    struct cell *cell = malloc(sizeof *cell); \
    cell->next = count ? f##other(count - 1) : 0, cell->value = count; \
    return cell; \
  }
struct cell *f0(int);
int main(void) {
  int sum = 0;
  for (struct cell *cell = f0(100); cell; cell = cell->next) sum += cell->value;
  return sum != 5050;
}
