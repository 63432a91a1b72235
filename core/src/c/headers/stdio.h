#pragma once
#include <stddef.h>
typedef struct _IO_FILE FILE;
typedef long ssize_t;
typedef long off_t;
typedef struct { long __position, __state; } fpos_t;
#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define FOPEN_MAX 16
#define L_tmpnam 20
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2
extern FILE *stdin;
extern FILE *stdout;
extern FILE *stderr;
int printf(const char *, ...);
int fprintf(FILE *, const char *, ...);
int sprintf(char *, const char *, ...);
int snprintf(char *, size_t, const char *, ...);
int dprintf(int, const char *, ...);
int asprintf(char **, const char *, ...);
int vprintf(const char *, __builtin_va_list);
int vfprintf(FILE *, const char *, __builtin_va_list);
int vsprintf(char *, const char *, __builtin_va_list);
int vsnprintf(char *, size_t, const char *, __builtin_va_list);
int vasprintf(char **, const char *, __builtin_va_list);
int scanf(const char *, ...) __asm__("__isoc99_scanf");
int fscanf(FILE *, const char *, ...) __asm__("__isoc99_fscanf");
int sscanf(const char *, const char *, ...) __asm__("__isoc99_sscanf");
int vscanf(const char *, __builtin_va_list) __asm__("__isoc99_vscanf");
int vfscanf(FILE *, const char *, __builtin_va_list) __asm__("__isoc99_vfscanf");
int vsscanf(const char *, const char *, __builtin_va_list) __asm__("__isoc99_vsscanf");
FILE *fopen(const char *, const char *);
FILE *freopen(const char *, const char *, FILE *);
FILE *fdopen(int, const char *);
FILE *tmpfile(void);
char *tmpnam(char *);
int fclose(FILE *);
int fflush(FILE *);
int remove(const char *);
int rename(const char *, const char *);
void setbuf(FILE *, char *);
int setvbuf(FILE *, char *, int, size_t);
void setlinebuf(FILE *);
int fileno(FILE *);
int getchar(void);
int getc(FILE *);
int fgetc(FILE *);
int getchar_unlocked(void);
int getc_unlocked(FILE *);
int ungetc(int, FILE *);
char *fgets(char *, int, FILE *);
char *gets(char *);
ssize_t getline(char **, size_t *, FILE *);
ssize_t getdelim(char **, size_t *, int, FILE *);
size_t fread(void *, size_t, size_t, FILE *);
int putchar(int);
int putc(int, FILE *);
int fputc(int, FILE *);
int putchar_unlocked(int);
int putc_unlocked(int, FILE *);
int puts(const char *);
int fputs(const char *, FILE *);
size_t fwrite(const void *, size_t, size_t, FILE *);
void perror(const char *);
int feof(FILE *);
int ferror(FILE *);
void clearerr(FILE *);
long ftell(FILE *);
int fseek(FILE *, long, int);
off_t ftello(FILE *);
int fseeko(FILE *, off_t, int);
int fgetpos(FILE *, fpos_t *);
int fsetpos(FILE *, const fpos_t *);
void rewind(FILE *);
