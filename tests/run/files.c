// Files: modes, positions, errors, and structs written with their padding.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct record { char tag; double value; };

int main(void) {
    FILE *file = fopen("missing.txt", "r");
    printf("%d %s\n", file == NULL, strerror(errno));
    perror("missing.txt");

    file = fopen("notes.txt", "w");
    fprintf(file, "one %d\ntwo\n", 1);
    int got = fgetc(file);
    printf("%d %d\n", got, ferror(file) != 0);
    fclose(file);
    printf("%d\n", fopen("notes.txt", "wx") == NULL);
    file = fopen("./notes.txt", "a");
    printf("%ld\n", ftell(file));
    fputs("three", file);
    fclose(file);

    file = fopen("notes.txt", "r+");
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length;
    while ((length = getline(&line, &capacity, file)) != -1) printf("%zd %s|", length, line);
    free(line);
    printf("%d\n", feof(file) != 0);
    fseek(file, -5, SEEK_END);
    fputc('T', file);
    rewind(file);
    ungetc(getc(file) + 1, file);
    char word[8];
    int number;
    if (fscanf(file, "%7s %d", word, &number) == 2) printf("%s %d %ld\n", word, number, ftell(file));
    fpos_t mark;
    fgetpos(file, &mark);
    for (int c; (c = getc_unlocked(file)) != EOF;) putchar_unlocked(c);
    fsetpos(file, &mark);
    printf("%d %d\n", getc(file), fseek(file, -99, SEEK_CUR));
    fclose(file);

    struct record written[2], read[3];
    for (int i = 0; i < 2; i++) written[i].tag = 'a' + i, written[i].value = i + 0.5;
    file = tmpfile();
    printf("%zu ", fwrite(written, sizeof *written, 2, file));
    rewind(file);
    printf("%zu ", fread(read, sizeof *read, 3, file));
    printf("%c %g\n", read[1].tag, read[1].value);
    fclose(file);

    printf("%d ", rename("notes.txt", "kept.txt"));
    printf("%d\n", remove("notes.txt"));
    if (freopen("kept.txt", "r", stdin)) printf("%c\n", getchar());
    fflush(stdout);
    return write(1, "raw\n", 4) != 4;
}
