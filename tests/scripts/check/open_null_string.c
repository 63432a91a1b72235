// Printing a null string is undefined, so the pass that makes it a call of `puts` is not to blame.
// RUN: passwalk opt %s -O2 --check -disable-output 2>&1 | grep "check: not checked: .*null string"
#include <stdio.h>
char *volatile name;
int main(void) {
  printf("%s\n", name);
  return 0;
}
