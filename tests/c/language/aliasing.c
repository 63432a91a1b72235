// Each function stores, stores through another pointer that may be the same, and loads again.
#include <stdio.h>

#define APART __attribute__((noinline))

typedef short __attribute__((may_alias)) half;
struct __attribute__((may_alias)) halves { short low, high; };
struct point { int x, y; };
struct box { char kind; struct point corner; int sides[2]; unsigned flags : 8; };
struct list { int length; int items[]; };
typedef struct { int first; struct { int a, b; } inner; } nameless;
union word { int whole; short parts[2]; struct { short low, high; } named; };
enum colour { RED, GREEN };

APART int by_char(int *p, unsigned char *q) { *p = 1; *q = 2; return *p; }
APART int by_sign(int *p, unsigned *q) { *p = 1; *q = 2; return *p; }
APART int by_enum(unsigned *p, enum colour *q) { *p = 1; *q = RED; return *p; }
APART int by_typedef(int *p, half *q) { *p = 1; q[0] = 2; return *p; }
APART int by_struct(int *p, struct halves *q) { *p = 1; q->low = 2; return *p; }
APART int by_member(struct point *p, int *q) { p->y = 1; *q = 2; return p->y; }
APART int by_inner(struct box *p, struct point *q) { p->corner.y = 1; q->y = 2; return p->corner.y; }
APART int by_element(struct box *p, int *q) { p->sides[1] = 1; *q = 2; return p->sides[1]; }
APART int by_bits(struct box *p, struct box *q) { p->flags = 1; q->flags = 2; return p->flags; }
APART int by_open_end(struct list *p, int *q) { p->length = 1; *q = 2; return p->length; }
APART int by_nameless(nameless *p, int *q) { p->inner.b = 1; *q = 2; return p->inner.b; }
APART int by_union(union word *p, union word *q) { p->whole = 1; q->named.low = 2; return p->whole; }
APART int by_union_array(int *p, union word *q) { *p = 1; *q->parts = 2; return *p; }
APART int by_pointer(int **p, void **q) { static int x; *p = &x; *q = 0; return *p == 0; }
APART int by_cast(float *p) { *p = 1; return *(int *)p; }

// These cannot be the same.
APART int apart_types(int *p, float *q) { *p = 1; *q = 2; return *p; }
APART int apart_members(struct point *p, struct point *q) { p->x = 1; q->y = 2; return p->x; }
APART int apart_structs(struct box *p, nameless *q) { p->corner.x = 1; q->inner.a = 2; return p->corner.x; }

int main(void) {
  static struct list list;
  int n, *pointer;
  unsigned u;
  float f;
  struct box box;
  nameless other;
  union word word;
  printf("%d %d %d\n", by_char(&n, (void *)&n), by_sign(&n, (void *)&n), by_enum(&u, (void *)&u));
  printf("%d %d\n", by_typedef(&n, (void *)&n), by_struct(&n, (void *)&n));
  printf("%d %d\n", by_member(&box.corner, &box.corner.y), by_inner(&box, &box.corner));
  printf("%d %d\n", by_element(&box, &box.sides[1]), by_bits(&box, &box));
  printf("%d %d\n", by_open_end(&list, &list.length), by_nameless(&other, &other.inner.b));
  printf("%d %d\n", by_union(&word, &word), by_union_array(&word.whole, &word));
  printf("%d %d\n", by_pointer(&pointer, (void **)&pointer), by_cast(&f));
  printf("%d %d %d\n", apart_types(&n, &f), apart_members(&box.corner, &box.corner), apart_structs(&box, &other));
}
