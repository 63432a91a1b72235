#pragma once
#include <sys/types.h>
#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2
ssize_t read(int, void *, size_t);
ssize_t write(int, const void *, size_t);
int unlink(const char *);
int isatty(int);
int getpid(void);
unsigned sleep(unsigned);
int usleep(unsigned);
void _exit(int) __attribute__((noreturn));
