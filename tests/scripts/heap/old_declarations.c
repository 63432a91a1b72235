// Old C declares the allocator in its own ways, and calls functions that it has not declared.
// RUN: clang-19 -w -std=gnu89 -fno-builtin -S -emit-llvm -Xclang -disable-O0-optnone %s -o old.ll && passwalk opt old.ll -passes=mem2reg,poolalloc -verify-each -o new.ll && test $(grep -c 'call.*@poolinit' new.ll) -ge 2 && passwalk run new.ll && clang-22 -w -O2 new.ll && valgrind -q --error-exitcode=9 ./a.out
// RUN: passwalk run %s -passes=mem2reg,poolalloc
char *malloc(), *calloc(), *realloc();
int free();
struct cell { struct cell *next; int value; };
struct cell *push();

int main() {
  struct cell *list = 0, *next;
  int i, sum = 0, *numbers = 0;
  for (i = 0; i < 50; i++) {
    list = push(push(list, i), i);
    next = list->next, free(list), list = next;
    numbers = (int *)(i % 2 ? realloc(numbers, 4 * i + 4) : (free(numbers), calloc(i + 1, 4)));
    numbers[i] = i;
  }
  for (; list; list = next) next = list->next, sum += list->value, free(list);
  return sum != 1225 || numbers[49] != 49;
}

struct cell *push(next, value) struct cell *next; {
  struct cell *cell = (struct cell *)malloc((int)sizeof *cell);
  cell->next = next, cell->value = value;
  return cell;
}
