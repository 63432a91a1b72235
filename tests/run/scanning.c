// scanf and the strto functions, on good input and on input that goes wrong part of the way.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT(array) (sizeof array / sizeof *array)

static const char *inputs[] = {
    "", "  ", "42", " -17 rest", "+0x1F", "077", "08", "abc", "-", "+ 1", "1e3", "1.5e-2x", ".5", "5.", ".", "-.e1",
    "0x1.8p1", "0x.8", "inf", "-Infinity", "nan", "in", "99999999999999999999", "-9223372036854775808",
    "4294967297", "1e999", "1e-999", "4.9e-324", "0.1", "123456789.123456789123456789", "1,2", "12 34", "a]b-c", "%7", "0", "0.0",
};

int main(void) {
    for (size_t i = 0; i < COUNT(inputs); i++) {
        const char *text = inputs[i];
        printf("'%s'\n", text);
        const char *integer_formats[] = {"%d%n", "%i%n", "%x%n", "%o%n", "%u%n", "%3d%n", "%*d,%d%n", "%*d %d%n", " %%%d%n"};
        for (size_t f = 0; f < COUNT(integer_formats); f++) {
            int value = -1, used = -1, count = sscanf(text, integer_formats[f], &value, &used);
            printf(" %d:%d:%d", count, value, used);
        }
        const char *text_formats[] = {"%39s", "%2s", "%c", " %c", "%39[0-9]", "%39[^ ,]", "%39[]a-b]", "%39[-+.]"};
        for (size_t f = 0; f < COUNT(text_formats); f++) {
            char word[40] = "";
            int count = sscanf(text, text_formats[f], word);
            printf(" %d:%s", count, word);
        }
        float single = -1;
        double twice = -1;
        long double extended = -1;
        int counts = sscanf(text, "%f", &single) + sscanf(text, "%lf", &twice) + sscanf(text, "%Lg", &extended);
        printf("\n %d %a %a %La\n", counts, single, twice, extended);

        char *end;
        for (int base = 0; base <= 36; base += base ? 10 : 16) {
            errno = 0;
            long value = strtol(text, &end, base);
            printf(" %ld:%td:%d", value, end - text, errno);
            printf(" %lu", strtoul(text, NULL, base));
        }
        errno = 0;
        twice = strtod(text, &end);
        printf(" %.17g:%td:%d", twice, end - text, errno);
        printf(" %a %La %d %g\n", strtof(text, NULL), strtold(text, NULL), atoi(text), atof(text));
    }
    const char *cut_short[] = {"0x", "0xg", "1e", "1e+", "infin", "0x1p"};
    for (size_t i = 0; i < COUNT(cut_short); i++) {
        char *integer_end, *float_end;
        double sum = strtol(cut_short[i], &integer_end, 0) + strtod(cut_short[i], &float_end);
        printf("%g '%s' '%s'\n", sum, integer_end, float_end);
    }

    int count, number, sum = 0;
    char name[16], line[8];
    if (scanf("%d %15s", &count, name) != 2) return 1;
    while (count-- > 0 && scanf("%d", &number) == 1) sum += number;
    printf("%s %d %d\n", name, sum, scanf("%d", &number));
    while (fgets(line, sizeof line, stdin)) printf("<%s>", line);
    printf("%d %d\n", feof(stdin) != 0, scanf("%d", &number));
}
