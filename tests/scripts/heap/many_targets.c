// A call with more targets than are cloned still gets a pool, and its step says why that is global.
// RUN: passwalk opt %s '-passes=mem2reg,gvn<dsa>,poolalloc' --explain -o a.ll 2>&1 | grep 'too many for DSA' && cc -o plain %s && passwalk asm a.ll -o a.s && cc a.s && test "$(valgrind -q --error-exitcode=9 ./a.out)" = "$(./plain)"
// RUN: passwalk graph dsa-bu %s -passes=mem2reg --function main --format svg | grep 'not cloned'
#include <stdio.h>
#include <stdlib.h>

struct cell { struct cell *next; int value; };

#define TEN(each, n) each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) each(n##5) each(n##6) each(n##7) each(n##8) each(n##9)
#define FORTY(each) TEN(each, 1) TEN(each, 2) TEN(each, 3) TEN(each, 4)
#define PUSH(n) \
  static struct cell *push##n(struct cell *next) { \
    struct cell *cell = malloc(sizeof *cell); \
    cell->next = next, cell->value = n; \
    return cell; \
  }
#define ENTRY(n) push##n,
FORTY(PUSH)

static struct cell *pop(struct cell *cell) {
  struct cell *next = cell->next;
  free(cell);
  return next;
}

static struct cell *same(struct cell *cell) { return cell; }

static struct cell *(*table[])(struct cell *) = {FORTY(ENTRY) pop, same};

int main(void) {
  struct cell *list = push10(0);
  for (int i = 0; i < 200; i++) list = table[i % 42](list);
  struct cell *alias = table[41](list);
  list->value = 1;
  alias->value = 2;
  for (; list; list = pop(list)) printf("%d ", list->value);
}
