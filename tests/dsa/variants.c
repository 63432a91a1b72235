/* A tagged union as interpreters write it. Its strings, names and values are three structures. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum kind { NUMBER, TEXT, NAME, SUM, PRODUCT };
struct name { long uses; struct name *next; };
struct value {
    enum kind kind;
    union {
        long number;
        char *text;
        struct name *name;
        struct { struct value *left, *right; } operands;
    } as;
};

static void *allocate(size_t size) {
    void *memory = malloc(size);
    if (!memory) abort();
    memset(memory, 0, size);
    return memory;
}

static struct value *make(enum kind kind) {
    struct value *v = allocate(sizeof *v);
    v->kind = kind;
    return v;
}

static struct value *number(long n) {
    struct value *v = make(NUMBER);
    v->as.number = n;
    return v;
}

static struct value *text(int length) {
    char *letters = allocate(length + 1);
    for (int i = 0; i < length; i++) letters[i] = 'a' + i;
    struct value *v = make(TEXT);
    v->as.text = letters;
    return v;
}

static struct value *name(struct name *named) {
    struct value *v = make(NAME);
    v->as.name = named;
    return v;
}

static struct value *binary(enum kind kind, struct value *left, struct value *right) {
    struct value *v = make(kind);
    v->as.operands.left = left;
    v->as.operands.right = right;
    return v;
}

static long evaluate(struct value *v);

static long combine(struct value *v) {
    long left = evaluate(v->as.operands.left), right = evaluate(v->as.operands.right);
    return (v->kind == SUM ? left + right : left * right) % 1000;
}

static long evaluate(struct value *v) {
    switch (v->kind) {
    case NUMBER: return v->as.number;
    case TEXT: return v->as.text[strlen(v->as.text) / 2];
    case NAME: return ++v->as.name->uses;
    default: return combine(v);
    }
}

int main(void) {
    struct value *all = number(1);
    struct name *names = NULL;
    for (int i = 1; i < 20; i++) {
        struct name *next = allocate(sizeof *next);
        next->next = names;
        names = next;
        all = binary(SUM, binary(PRODUCT, number(i * 7), text(i)), binary(SUM, name(names), all));
    }
    printf("%ld\n", evaluate(all));
    return 0;
}
