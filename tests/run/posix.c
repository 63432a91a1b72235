// Descriptors, options, wide strings, and what a program asks about its process.
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/times.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>

static void descriptors(void) {
    char text[16] = "";
    int missing = open("missing.txt", O_RDONLY);
    printf("%d %d\n", missing, errno == ENOENT);

    int file = creat("log.txt", 0644);
    printf("%zd\n", write(file, "one two", 7));
    close(file);
    printf("%d\n", open("log.txt", O_WRONLY | O_CREAT | O_EXCL, 0644));
    int again = open("log.txt", O_WRONLY | O_APPEND);
    printf("%d %zd\n", again == file, write(again, "!", 1));
    close(again);

    file = open("log.txt", O_RDWR);
    long end = lseek(file, 0, SEEK_END), middle = lseek(file, -4, SEEK_CUR);
    long count = read(file, text, sizeof text);
    printf("%ld %ld %ld %s %ld\n", end, middle, count, text, (long)lseek(file, -1, SEEK_SET));
    lseek(file, 0, SEEK_SET);
    FILE *stream = fdopen(file, "r");
    printf("%d %s\n", fileno(stream) == file, fgets(text, 4, stream));
    fclose(stream);
    int closed = close(file);
    printf("%d %d\n", closed, errno == EBADF);
    unlink("log.txt");

    char name[L_tmpnam];
    stream = fopen(tmpnam(name), "wx");
    printf("%d %d\n", stream != NULL, fopen(tmpnam(NULL), "r") == NULL);
    fclose(stream);
    remove(name);
}

static void options(const char *known, int count, char **words) {
    optind = opterr = 0;
    for (int letter; (letter = getopt(count, words, known)) != -1;)
        printf("%c %s %c, ", letter, optarg ? optarg : "-", letter == '?' || letter == ':' ? optopt : '-');
    for (int i = optind; i < count; i++) printf("[%s]", words[i]);
    putchar('\n');
}

static void wide(void) {
    wchar_t text[16];
    char narrow[16];
    wcscat(wcscpy(text, L"ab\u20ac"), L"ba");
    printf("%zu %td %td %d\n", wcslen(text), wcschr(text, 'b') - text, wcsrchr(text, 'b') - text, !wcschr(text, 'z'));
    printf("%d %d %d\n", wcscmp(text, L"ab") > 0, wcsncmp(text, L"abc", 2), wcscmp(L"a", L"b") < 0);
    printf("%d\n", (int)wcstombs(narrow, text, sizeof narrow));
    size_t length = mbstowcs(text, "plain", 16);
    text[0] = towupper(text[0]);
    wcstombs(narrow, text, sizeof narrow);
    printf("%zu %zu %s %d %d\n", length, mbstowcs(NULL, "four", 0), narrow, !iswalpha('1'), !iswdigit('1'));
}

int main(void) {
    descriptors();
    options("ab:c::", 9, (char *[]){"x", "one", "-ab", "2", "two", "-b3", "-zc", "-c4", "-", 0});
    options(":ab:", 6, (char *[]){"x", "-a", "one", "--", "-a", "two", 0});
    options(":ab:", 2, (char *[]){"x", "-ab", 0});
    options("+a", 4, (char *[]){"x", "-a", "one", "-a", 0});
    wide();

    struct lconv *local = localeconv();
    printf("[%s][%s] %d\n", local->decimal_point, local->negative_sign, local->frac_digits);
    struct rusage usage;
    struct tms ticks;
    getrusage(RUSAGE_SELF, &usage);
    times(&ticks);
    printf("%ld %ld %ld\n", usage.ru_utime.tv_sec, ticks.tms_cutime, sysconf(_SC_CLK_TCK));
}
