// A function that is called without a prototype can still take a pool.
// RUN: printf '#define OTHER\n#include "%''s"\n' %s > other.c && passwalk opt %s other.c -o whole.ll && passwalk run whole.ll -passes=mem2reg,poolalloc && test $(passwalk opt whole.ll -passes=mem2reg,poolalloc | grep -c 'call.*@poolinit') -ge 1
#include <stdlib.h>
struct cell { struct cell *next; int value; };
#ifdef OTHER
struct cell *build(void) {
  struct cell *list = 0;
  for (int i = 0; i < 9; i++) {
    struct cell *cell = malloc(sizeof *cell);
    cell->next = list, cell->value = i, list = cell;
  }
  return list;
}
#else
struct cell *build();
int main(void) { return build()->next->value != 7; }
#endif
