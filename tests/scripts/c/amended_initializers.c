// A range's value is computed once, and a later designator keeps the rest of an earlier struct.
// RUN: passwalk run %s && passwalk run -O2 %s
// RUN: passwalk asm %s -O2 -o a.s && cc a.s && ./a.out
#include <assert.h>
static int tickets;
static int take(void) { return ++tickets; }
struct inner { int cells[3]; unsigned bits : 4; char name[4]; };
struct outer { struct inner in; int depth; };
static struct inner make(void) { return (struct inner){{take(), 20, 30}, 9, "abc"}; }

int main(void) {
  int split[100] = {[0 ... 99] = take(), [0] = 7, [50] = 8};
  assert(tickets == 1 && split[0] == 7 && split[1] == 1 && split[49] == 1 && split[50] == 8 && split[99] == 1);

  int grid[3][40] = {[0 ... 1] = {[2 ... 38] = take()}, [2][0 ... 1] = take()};
  assert(tickets == 3 && grid[1][38] == 2 && grid[1][39] == 0 && grid[0][1] == 0 && grid[2][1] == 3);

  struct outer one = {.in = make(), .in.cells[1] = 5, .in.name = "z"};
  assert(one.in.cells[0] == 4 && one.in.cells[1] == 5 && one.in.cells[2] == 30 && one.in.bits == 9);
  assert(one.in.name[0] == 'z' && one.in.name[2] == 0);

  struct outer braces = {.in = one.in, .in.cells = {6}, .in.bits = 2};
  assert(braces.in.cells[0] == 6 && braces.in.cells[2] == 0 && braces.in.bits == 2 && braces.in.name[0] == 'z');

  struct inner many[20] = {[0 ... 19] = make(), [3].bits = 1, [4 ... 5].cells[1 ... 2] = take()};
  assert(tickets == 6 && many[19].cells[0] == 5 && many[3].bits == 1 && many[3].cells[2] == 30);
  assert(many[5].cells[0] == 5 && many[5].cells[2] == 6 && many[6].cells[2] == 30);
}
