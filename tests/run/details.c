// The corners of the library: errno after mathematics, dates, numbered arguments, and streams.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

static const volatile double values[] = {0, -0.0, 1, -1, 2, -2.5, 0.5, 1000, -1000, -720, 1e-310, 1e300, -1e300, INFINITY, -INFINITY, NAN};
#define COUNT (int)(sizeof values / sizeof *values)

// What kind of number it is, and a letter for errno.
static void show(double result) {
  int error = errno;
  printf(" %c%c", isnan(result) ? 'n' : isinf(result) ? 'i' : result == 0 ? '0' : 'x', error == EDOM ? 'D' : error == ERANGE ? 'R' : '-');
}

// The call goes through a pointer, so that no compiler can change it.
#define ONE(type, name) do { \
    type (*volatile function)(type) = name; \
    printf("%-9s", #name); \
    for (int i = 0; i < COUNT; i++) errno = 0, show(function(values[i])); \
    puts(""); \
  } while (0)
#define TWO(name, second, from) do { \
    double (*volatile function)(double, second) = name; \
    for (int i = 0; i < COUNT; i++) { \
      printf("%-9s", #name); \
      for (int j = 0; j < from; j++) errno = 0, show(function(values[i], values[j])); \
      puts(""); \
    } \
  } while (0)

static void mathematics(void) {
  ONE(double, exp); ONE(double, exp2); ONE(double, exp10); ONE(double, expm1); ONE(float, expf);
  ONE(double, log); ONE(double, log2); ONE(double, log10); ONE(double, log1p); ONE(double, logb);
  ONE(double, sqrt); ONE(double, cbrt); ONE(double, sin); ONE(double, cos); ONE(double, tan);
  ONE(double, asin); ONE(double, acos); ONE(double, atan); ONE(double, sinh); ONE(double, cosh); ONE(double, tanh);
  ONE(double, asinh); ONE(double, acosh); ONE(double, atanh); ONE(double, erf); ONE(double, erfc);
  ONE(double, tgamma); ONE(double, lgamma); ONE(double, y0); ONE(double, j0);
  TWO(pow, double, COUNT); TWO(fmod, double, COUNT); TWO(remainder, double, COUNT); TWO(atan2, double, COUNT);
  TWO(hypot, double, COUNT); TWO(fdim, double, COUNT); TWO(nextafter, double, COUNT); TWO(ldexp, int, 10);
  int (*volatile exponent)(double) = ilogb;
  for (int i = 0; i < COUNT; i++) errno = 0, show(exponent(values[i]));
  int quotient;
  double rest = remquo(values[8], 7, &quotient);
  printf("\n%g %d\n", rest, quotient);
}

static void dates(void) {
  const char *formats[] = {"%G %g %V %U %W %u %j", "%k|%l|%P|%p|%#p|%^a|%#B|%^c", "%-d|%_m|%0e|%-H|%_S|%5Y|%_5d|%-5d|%10A|%010b",
                           "%Z %#Z %z", "%Ey %Od %Q %", "%12F|%s"};
  char text[200];
  for (time_t when = 1609000000; when < 1800000000; when += when % 7 ? 190000 : 31000001)
    for (int i = 0; i < 6; i++)
      if (strftime(text, sizeof text, formats[i], gmtime(&when))) puts(text);
  time_t when = 86400;
  struct tm date = *gmtime(&when);
  fputs(asctime_r(&date, text), stdout);
  date.tm_gmtoff = -(3 * 3600 + 1800), date.tm_zone = "NST";
  strftime(text, sizeof text, "%z %Z", &date);
  puts(text);
}

static void print(const char *format, ...) {
  va_list list;
  va_start(list, format);
  vprintf(format, list);
  va_end(list);
}

static void formats(void) {
  print("%3$s %2$.1f %1$d %4$Lg %5$*1$d %2$g\n", 4, 2.5, "three", 4.5L, 5);
  for (int error = 0; error <= 40; error++) errno = error, print("%m|%.5m|%-12.9m|\n");
  print("%S %C %Zu\n", L"wide", L'c', sizeof(int));

  const char *numbers[] = {"nan(1)x", "nan(0x12)", "NAN()", "nan(a b)", "nan(", "-nan(word)!", "infinit", "1e+", "0x", "0x.p1", "1e-400", "4e-324"};
  for (int i = 0; i < 12; i++) {
    char *end;
    errno = 0;
    union { double number; unsigned long bits; } parsed = {strtod(numbers[i], &end)};
    int error = errno;
    printf("%lx '%s' %d\n", parsed.bits, end, error);
  }

  int a = 0, b = 0, count;
  char *word = 0, *set = 0, *letters = 0, rest[20] = "";
  wchar_t wide[8], letter = 0;
  void *pointer = &a;
  count = sscanf("1 2 3", "%2$d %*d %1$d", &a, &b), printf("%d %d %d\n", count, a, b);
  count = sscanf("one abc12", "%ms %m[a-c]%2mc", &word, &set, &letters), printf("%d %s %s %.2s\n", count, word, set, letters);
  count = sscanf("wide x", "%ls %lc", wide, &letter), printf("%d %ls %d\n", count, wide, letter);
  count = sscanf("(nil) 12", "%p %'d", &pointer, &a), printf("%d %p %d\n", count, pointer, a);
  count = sscanf("ab", "%5c", rest), printf("%d %s\n", count, rest);
  count = sscanf("1", "%*d %d", &a), printf("%d\n", count);
  count = sscanf("-", "%d", &a), printf("%d\n", count);
  count = sscanf("  ", " %n", &a), printf("%d %d\n", count, a);
  free(word), free(set), free(letters);
}

static void tell(const char *what, long result) {
  printf("%s %ld %s\n", what, result, strerror(errno));
  errno = 0;
}

static void streams(void) {
  char text[8];
  FILE *out = fopen("grows", "w"), *in = fopen("grows", "r");
  int descriptor = open("grows", O_RDONLY), sink = open("grows", O_WRONLY);
  errno = 0;
  tell("end", fgetc(in));
  tell("end", read(descriptor, text, 8));
  fputs("ab", out), fflush(out);
  tell("still the end", fgetc(in));
  tell("no line", fgets(text, 8, in) != 0);
  tell("more", read(descriptor, text, 8));
  clearerr(in);
  tell("cleared", fgetc(in));
  tell("read a writer", fgetc(out));
  tell("its error", ferror(out));
  tell("read a writer", fread(text, 1, 1, out));
  tell("scan a writer", fscanf(out, "%c", text));
  tell("read a writer", read(sink, text, 1));
  tell("write a reader", fputc('x', in));
  tell("no folder", fopen("nowhere/file", "w") != 0);
  tell("no folder", open("nowhere/file", O_WRONLY | O_CREAT, 0600));
  tell("no folder", rename("grows", "nowhere/file"));
  tell("not a folder", fopen("grows/file", "w") != 0);
  tell("a folder", fopen(".", "w") != 0);
  fclose(in), fclose(out), remove("grows");
}

int main(void) {
  mathematics();
  dates();
  formats();
  streams();
  return 0;
}
