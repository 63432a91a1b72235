// A pointer to a link merges the buckets with the entries, so keys and pointers share a field. The
// keys are still no pointers in disguise, and two tables stay two pools. An address that is kept
// in a number is followed all the same.
// RUN: passwalk opt %s -passes=mem2reg,poolalloc -o a.ll && passwalk run a.ll && test $(grep -c 'call.*@pooldestroy' a.ll) = 2
// RUN: passwalk run %s '-passes=mem2reg,gvn<dsa>,poolalloc'
#include <stdint.h>
#include <stdlib.h>

struct entry { uintptr_t key; struct entry *next; };

static void append(struct entry **buckets, int bucket, uintptr_t key) {
  struct entry **link = &buckets[bucket];
  while (*link) link = &(*link)->next;
  *link = calloc(1, sizeof **link);
  (*link)->key = key;
}

int main(int count, char **arguments) {
  struct entry *numbers[2] = {0}, *addresses[2] = {0};
  int x;
  for (int i = 0; i < 6; i++) append(numbers, i % 2, i * 3), append(addresses, i % 2, (uintptr_t)&x);
  x = 1;
  *(int *)addresses[count]->next->key = 2;
  return x + numbers[count]->next->key != 11;
}
