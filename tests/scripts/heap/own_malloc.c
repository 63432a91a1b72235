// The library allocates with the program's own malloc, so a copy of a string is in the arena.
// RUN: passwalk asm %s '-passes=mem2reg,gvn<dsa>' -o a.s && cc a.s && ./a.out
char *strdup(const char *);
static char arena[1 << 16], *last;
static unsigned long used;
void *malloc(unsigned long size) {
  last = arena + used;
  used += size + 15 & -16ul;
  return last;
}
void free(void *object) {}
int main(void) {
  malloc(1);
  char *copy = strdup("a"), *same = last;
  *same = 'b';
  *copy = 'c';
  return *same != 'c';
}
