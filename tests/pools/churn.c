// Every kind of pool under random allocation, behind wrappers that all the pools share.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SLOTS 48

static unsigned seed = 1;

static unsigned below(unsigned limit) {
    seed = seed * 1664525u + 1013904223u;
    return (seed >> 8) % limit;
}

static void *xmalloc(size_t size) { return malloc(size); }
static void *xcalloc(size_t count, size_t each) { return calloc(count, each); }
static void *zeroed(size_t size) { return calloc(1, size); }
static void *xrealloc(void *old, size_t size) { return realloc(old, size); }
static void xfree(void *object) { free(object); }

static void expect(const unsigned char *bytes, size_t size, int value) {
    for (size_t i = 0; i < size; i++)
        if (bytes[i] != value)
            abort();
}

static size_t any_size(void) { return 1 + below(below(8) ? 300 : 1500); }

static long many_sizes(void) {
    unsigned char *blocks[SLOTS] = {0};
    size_t sizes[SLOTS] = {0};
    long total = 0;
    for (int round = 0; round < 700; round++) {
        unsigned slot = below(SLOTS), action = below(4);
        size_t size = any_size();
        expect(blocks[slot], sizes[slot], slot);
        if (action == 0) {
            blocks[slot] = xrealloc(blocks[slot], size);
            expect(blocks[slot], size < sizes[slot] ? size : sizes[slot], slot);
        } else {
            xfree(blocks[slot]);
            if (action == 1) {
                blocks[slot] = xcalloc(size, 1);
                expect(blocks[slot], size, 0);
            } else {
                size = action == 2 ? size : 0;
                blocks[slot] = xmalloc(size);
            }
        }
        memset(blocks[slot], slot, sizes[slot] = size);
        total += size;
    }
    // What cannot be had is refused, and the old object stays.
    volatile size_t huge = SIZE_MAX - 3;
    blocks[0] = xrealloc(blocks[0], 2000);
    blocks[0][1999] = 7;
    if (xrealloc(blocks[0], huge) || blocks[0][1999] != 7)
        abort();
    xfree(blocks[1]);
    unsigned char *volatile refused[] = {xcalloc(huge, 2), xmalloc(huge)};
    if ((blocks[1] = refused[0]) || (blocks[1] = refused[1]))
        abort();
    for (int slot = 0; slot < SLOTS; slot++)
        xfree(blocks[slot]);
    return total;
}

static long one_size(void) {
    unsigned char *blocks[SLOTS] = {0};
    long total = 0;
    for (int round = 0; round < 700; round++) {
        unsigned slot = below(SLOTS);
        expect(blocks[slot], blocks[slot] ? 3 : 0, slot);
        xfree(blocks[slot]);
        if (round % 2) {
            blocks[slot] = xmalloc(3);
        } else {
            blocks[slot] = zeroed(3);
            expect(blocks[slot], 3, 0);
        }
        memset(blocks[slot], slot, 3);
        total += slot;
    }
    for (int slot = 0; slot < SLOTS; slot++)
        xfree(blocks[slot]);
    return total;
}

static long only_grows(void) {
    unsigned char *blocks[SLOTS];
    size_t sizes[SLOTS];
    long total = 0;
    for (int slot = 0; slot < SLOTS; slot++) {
        total += sizes[slot] = any_size();
        blocks[slot] = slot % 2 ? xmalloc(sizes[slot]) : xcalloc(1, sizes[slot]);
        memset(blocks[slot], slot, sizes[slot]);
    }
    for (int slot = 0; slot < SLOTS; slot++) {
        expect(blocks[slot], sizes[slot], slot);
        xfree(blocks[slot]);
    }
    return total;
}

// The same wrappers, on memory that must stay the C library's.
static long foreign(void) {
    long total = 0;
    for (int round = 0; round < 10; round++) {
        char *text = round % 2 ? strdup("pool") : xcalloc(5, 1);
        text = xrealloc(text, 40);
        total += strlen(text);
        xfree(text);
    }
    return total;
}

int main(void) {
    printf("%ld\n", many_sizes());
    printf("%ld\n", one_size());
    printf("%ld\n", only_grows());
    printf("%ld\n", foreign());
}
