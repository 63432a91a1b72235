// For all that scale can see, a store to out[i] may change *factor, so plain licm
// leaves that load in the loop. licm<dsa> knows the callers, and hoists it.
#include <stdio.h>

void scale(int *out, int *factor, int count) {
    for (int i = 0; i < count; i++)
        out[i] *= *factor;
}

int main(void) {
    int numbers[4] = {1, 2, 3, 4}, factor = 5;
    scale(numbers, &factor, 4);
    printf("%d\n", numbers[3]);
    return 0;
}
