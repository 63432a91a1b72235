// What the library allocates, measures or keeps is in no pool, and each such call gets a reason.
// RUN: for way in $(grep -oP 'if defined \K[A-Z_]+' %s); do clang-19 -w -D$way -S -emit-llvm -Xclang -disable-O0-optnone %s -o $way.ll && passwalk asm $way.ll '-passes=mem2reg,poolalloc<all>' -o a.s --explain 2>&1 | grep -q 'on malloc' && cc a.s && ./a.out || { echo $way; exit 1; }; done
#define _GNU_SOURCE
#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void scan(const char *format, ...) {
  va_list list;
  va_start(list, format);
  vsscanf("word", format, list);
  va_end(list);
}

static char *from_library(void) {
  char *text = NULL;
  size_t size = 0;
#if defined GETLINE
  getline(&text, &size, fmemopen("line\n", 5, "r"));
#elif defined ASPRINTF
  asprintf(&text, "%d", 1);
#elif defined REALPATH
  text = realpath(".", NULL);
#elif defined GETCWD
  text = getcwd(NULL, 0);
#elif defined SCAN_SET
  sscanf("1 word", "%*d %m[a-z]", &text);
#elif defined SCAN_NUMBERED
  sscanf("word", "%1$ms", &text);
#elif defined SCAN_LIST
  scan("%ms", &text);
#elif defined MEMSTREAM
  fclose(open_memstream(&text, &size));
#elif defined ALIGNED
  text = aligned_alloc(64, 64);
#elif defined POSIX_ALIGNED
  posix_memalign((void **)&text, 64, 64);
#elif defined REALLOCARRAY
  text = reallocarray(malloc(8), 9, 9);
#elif defined THROUGH_A_POINTER
  char *(*volatile duplicate)(const char *) = strdup;
  text = duplicate("word");
#elif defined USABLE_SIZE
  text = malloc(20);
  memset(text, 1, malloc_usable_size(text));
#endif
  return text;
}

int main(void) {
  for (int round = 0; round < 40; round++) {
    char *text = round % 2 ? malloc(100) : from_library();
    text = realloc(text, 200 + round);
    memset(text, round, 200);
    free(text);
  }
}
