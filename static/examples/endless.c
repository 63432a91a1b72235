#include <stdio.h>

int main(void) {
  puts("Counting down...");
  unsigned total = 0;
  // An odd number never gets to 0 in steps of 2.
  for (unsigned left = 9; left != 0; left -= 2)
    total += left;
  return total;
}
