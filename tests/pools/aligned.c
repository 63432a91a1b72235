// Objects of odd sizes whose type needs all of malloc's alignment.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef float four __attribute__((vector_size(16)));

struct sample {
    four value;
    struct sample *next;
    char name[];
};

int main(void) {
    struct sample *list = NULL;
    for (int i = 0; i < 100; i++) {
        struct sample *sample = malloc(sizeof *sample + i % 13);
        sample->value = (four){i, 1, 2, 3};
        sample->next = list;
        list = sample;
    }
    four total = {0};
    int misaligned = 0;
    for (struct sample *next; list; list = next) {
        total += list->value;
        misaligned += (uintptr_t)list % 16 != 0;
        next = list->next;
        free(list);
    }
    printf("%g %g %d\n", total[0], total[3], misaligned);
}
