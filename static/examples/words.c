#include <stdio.h>

int count_words(const char *text) {
  int words = 0, inside = 0;
  for (; *text; text++) {
    switch (*text) {
    case ' ':
    case '\n':
      inside = 0;
      break;
    case '#':
      return words;
    default:
      words += !inside;
      inside = 1;
    }
  }
  return words;
}

int main(void) {
  printf("%d\n", count_words("to be or\nnot # to be"));
}
