// The length in each kind of type name is evaluated where C says, and once.
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

static int count;
static int three(void) { return count++, 3; }
static int grid[4][3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};

static void show(const char *what, long value) {
  printf("%s: %ld after %d\n", what, value, count);
  count = 0;
}

static int fetched(int unused, ...) {
  va_list list;
  va_start(list, unused);
  int value = va_arg(list, int (*)[three()])[1][1];
  va_end(list);
  return value;
}

static long parameters(int n, int rows[three()][n++], int (*callback)(int inner[three()][three()])) {
  return sizeof *rows + n;
}

static long old_style(n, rows) int n; int rows[][n + three()]; { return sizeof *rows; }

int main(void) {
  void *cells = grid;
  show("cast", ((int (*)[three()])cells)[2][0]);
  show("sizeof", sizeof(int[three()][three()]));
  show("sizeof a pointer", sizeof(int (*)[three()]));
  show("sizeof an operand", sizeof *(int (*)[three()])cells);
  show("alignof", _Alignof(int[three()]));
  show("literal", (int (*)[three()]){cells}[1][2]);
  show("sizeof a literal", sizeof *(int (*)[three()]){cells});
  show("a literal is a place", (*&(int (*)[three()]){cells} += 1)[0][0]);
  show("va_arg", fetched(0, grid));
  show("parameters", parameters(3, grid, 0));
  show("old style", old_style(0, grid));
  show("compatible", __builtin_types_compatible_p(int[three()], int[3]));
  int after_compatible = 0;
  show("nothing is left over", after_compatible);

  typedef int row[three()];
  row first, second;
  show("typedef", sizeof first + sizeof second + sizeof(row));
  typeof(int[three()]) a, b;
  show("typeof a type", sizeof a + sizeof b);
  int (*rows)[three()] = cells, step = 0;
  typeof(rows[step++]) c;
  typeof(rows + step++) d = rows;
  typeof(step++) e = 0;
  show("typeof an operand", sizeof c + sizeof *d + step + e);
  show("typeof in a cast", sizeof *(typeof(*(char (*)[three()])cells) *)cells);
  __auto_type inferred = (int (*)[three()])cells;
  show("inferred", inferred[1][0]);
  static int (*kept)[three()];
  show("static", sizeof *kept);
  for (int n = 1; n < 3; n++) {
    typedef char line[n];
    n += 0;
    show("again", sizeof(line));
  }
}
