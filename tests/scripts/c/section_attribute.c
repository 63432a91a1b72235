// A pointer placed in .init_array is called before main.
// RUN: passwalk run %s
// RUN: passwalk asm %s -O2 -o a.s && cc a.s && ./a.out
static int prepared;
static void prepare(void) { prepared = 1; }
__attribute__((used, section(".init_array"))) static void (*at_start)(void) = prepare;
int main(void) { return !prepared; }
