/* Tagged unions whose members must not be kept apart: in each case a pointer goes in under one tag, and comes out under
   another. Each has objects of its own. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))
#define NEW(type) ((type *)calloc(1, sizeof(type)))

enum { ZERO, ONE, TWO, LARGE = 300, LARGER = 556 };
struct box { int kind; union { int *zero, *one, *two; long number; } as; };
volatile int one = 1;
struct box *volatile kept;

APART void bump(int *p) { ++*(volatile int *)p; }
APART struct box *make(int kind) { struct box *b = malloc(sizeof *b); b->kind = kind; return b; }
APART struct box *make_one(void) { struct box *b = make(ONE); b->as.one = NEW(int); return b; }

#define OPEN(b, tag) do { if ((b)->kind == (tag)) bump((b)->as.two); else if ((b)->kind == 99) (b)->as.number = one; } while (0)

APART void stored(void) { struct box *b = make_one(); b->kind = TWO; OPEN(b, TWO); }
APART void stepped(void) { struct box *b = make_one(); b->kind += one; OPEN(b, TWO); }
APART void set(int *place) { *place = TWO; }
APART void through_a_pointer(void) { struct box *b = make_one(); set(&b->kind); OPEN(b, TWO); }
APART void by_a_byte(void) { struct box *b = make_one(); ((volatile char *)b)[1] = 1; OPEN(b, 257); }
APART void cleared(void) { struct box *b = make_one(); memset(b, 0, 4 * one); OPEN(b, ZERO); }
APART void scanned(void) { struct box *b = make_one(); sscanf("2", "%d", &b->kind); OPEN(b, TWO); }
APART void exchanged(void) { struct box *b = make_one(); __atomic_exchange_n(&b->kind, TWO, __ATOMIC_SEQ_CST); OPEN(b, TWO); }
APART void copied(void) { struct box *b = make(TWO); b->as = make_one()->as; OPEN(b, TWO); }
APART void resized(void) { struct box *b = realloc(make_one(), 64); b->kind = TWO; OPEN(b, TWO); }

APART struct box *twice(void) {
    struct box *b = malloc(sizeof *b);
    b->kind = ONE, b->as.one = NEW(int);
    if (one) b->kind = TWO;
    return b;
}

APART struct box *cleared_last(void) {
    struct box *b = malloc(sizeof *b);
    b->kind = ONE, b->as.one = NEW(int);
    memset(b, 0, 4);
    return b;
}

APART void fill_if_zero(struct box *b) { if (b->kind == ZERO) b->as.zero = NEW(int); }
APART struct box *seen_early(void) { struct box *b = NEW(struct box); fill_if_zero(b); b->kind = TWO; return b; }

APART struct box *tested_early(void) {
    struct box *b = NEW(struct box);
    if (*(volatile int *)&b->kind == ZERO) b->as.zero = NEW(int);
    b->kind = TWO;
    return b;
}

APART void in_a_loop(void) {
    struct box *b = malloc(sizeof *b);
    for (int kind = ONE; kind <= ONE + one; kind++) {
        b->kind = kind;
        if (b->kind == ONE) b->as.one = NEW(int);
    }
    OPEN(b, TWO);
}

APART void after_a_jump(void) {
    jmp_buf again;
    struct box *b = malloc(sizeof *b);
    int kind = ONE;
    if (setjmp(again)) kind = TWO;
    b->kind = kind, kept = b;
    if (b->kind == ONE) b->as.one = NEW(int), longjmp(again, 1);
    struct box *same = kept;
    OPEN(same, TWO);
}

/* The tag stays, but the tests do not tell the two accesses apart. */
APART void untested(void) { bump(make_one()->as.two); }
APART void by_default(struct box *b) { switch (b->kind) { case ZERO: b->as.number = 0; break; default: bump(b->as.two); } }
APART void falling(struct box *b) { switch (b->kind) { case ONE: one = 1; case TWO: bump(b->as.two); } }
APART void narrowed(struct box *b) { if ((char)b->kind == 44) bump(b->as.two); }
APART void not_larger(struct box *b) { if (b->kind != LARGER) bump(b->as.two); }
APART struct box *make_large(void) { struct box *b = make(ONE + 299 * one); if (b->kind == LARGE) b->as.one = NEW(int); return b; }
APART void by_another(struct box *b, struct box *other) { if (other->kind == TWO) bump(b->as.two); }
APART void open_any(struct box *b) { bump(b->as.two); }
APART void open_two(struct box *b) { if (b->kind == TWO) open_any(b); }
APART void open_called(struct box *b) { bump(b->as.two); }
void (*volatile opener)(struct box *) = open_called;

/* Two integers may each be the tag. */
struct pair { int kind, color; union { int *one, *two; } as; };
APART void by_color(struct pair *p) { if (p->color == TWO) bump(p->as.two); }
APART void by_kind(struct pair *p) { if (p->kind == ONE) p->as.one = NEW(int); }

int main(void) {
    stored(), stepped(), through_a_pointer(), by_a_byte(), cleared(), scanned(), exchanged(), copied(), resized();
    struct box *a = twice(), *b = cleared_last(), *c = seen_early(), *d = tested_early();
    OPEN(a, TWO);
    OPEN(b, ZERO);
    OPEN(c, TWO);
    OPEN(d, TWO);
    in_a_loop(), after_a_jump(), untested();
    by_default(make_one()), falling(make_one()), narrowed(make_large()), not_larger(make_large());
    by_another(make_one(), make(TWO));
    open_two(make_one()), open_any(make_one());
    struct box *e = make_one();
    if (e->kind == TWO) open_called(e);
    opener(e);
    struct pair *p = malloc(sizeof *p);
    p->kind = one, p->color = 2 * one;
    by_kind(p), by_color(p);
    return 0;
}
