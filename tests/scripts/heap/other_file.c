// A module with a main is not the whole program if it needs another file, which can name all that
// it exports. Nor is it if another file may replace one of its functions.
// RUN: printf '#define OTHER\n#include "%''s"\n' %s > other.c && for kind in DECLARED WEAK; do passwalk asm -D$kind %s '-passes=mem2reg,gvn<dsa>,poolalloc<all>' -o main.s && cc main.s other.c && ./a.out || exit 1; done
#include <stdlib.h>
#ifdef OTHER
extern int *kept;
int overwrite(int *, int *);
int elsewhere(void) {
  int same;
  free(kept);
  return overwrite(&same, &same);
}
#else
int *kept;
int overwrite(int *first, int *second) {
  *first = 1;
  *second = 2;
  return *first;
}
#ifdef WEAK
__attribute__((weak)) int elsewhere(void) { return 0; }
#else
int elsewhere(void);
#endif
int main(void) {
  int first, second;
  for (int i = 0; i < 3; i++) kept = calloc(1, sizeof *kept);
  return overwrite(&first, &second) != 1 || elsewhere() != 2;
}
#endif
