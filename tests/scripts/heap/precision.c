// What only looks like a disguise costs no pool: a hashed or printed address, a variadic function,
// numbers and text that are read in, a signal handler, a tagged union.
// RUN: passwalk opt %s -passes=mem2reg,poolalloc -o a.ll && passwalk run a.ll && test $(grep -c 'call.*@pooldestroy' a.ll) = 3
// RUN: passwalk opt -DTAGGED %s -passes=mem2reg,poolalloc -o a.ll && passwalk run a.ll && test $(grep -c 'call.*@poolinit' a.ll) = 4
// RUN: passwalk graph dsa-td -DTAGGED %s -passes=mem2reg --function evaluate --format dot > a.dot && grep -q right a.dot
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct item { char name[16]; int count; struct item *next; };

static struct item *push(struct item *next, int count) {
  struct item *item = malloc(sizeof *item);
  sscanf("ab 3", "%s %d", item->name, &item->count);
  item->count += count * strlen(item->name), item->next = next;
  return item;
}

static int sum(int count, ...) {
  va_list list;
  va_start(list, count);
  int total = 0;
  while (count--) total += va_arg(list, struct item *)->count;
  va_end(list);
  return total;
}

static void ignore(int signal) {}

#ifdef TAGGED
struct tree { int is_leaf; union { int value; struct tree *left; }; struct tree *right; };

static struct tree *grow(int depth) {
  struct tree *tree = malloc(sizeof *tree);
  if ((tree->is_leaf = !depth)) tree->value = depth + 1;
  else tree->left = grow(depth - 1), tree->right = grow(depth - 1);
  return tree;
}

static int evaluate(struct tree *tree) {
  return tree->is_leaf ? tree->value : evaluate(tree->left) + evaluate(tree->right);
}
#endif

int main(void) {
  struct item *hashed = 0, *printed = 0, *summed = 0;
  int seen[64] = {0};
  signal(SIGINT, ignore);
  for (int i = 0; i < 9; i++) {
    hashed = push(hashed, i), printed = push(printed, i), summed = push(summed, i);
#ifndef TAGGED
    seen[(unsigned long)hashed / 16 % 64]++;
    printf("%p\n", (void *)printed);
#endif
    printf("%s %d\n", printed->name, printed->count);
  }
#ifdef TAGGED
  if (evaluate(grow(3)) != 8) return 1;
#endif
  return sum(2, summed, summed->next) != 36;
}
