#pragma once
#include <sys/types.h>
#define WNOHANG 1
#define WEXITSTATUS(status) (((status) >> 8) & 255)
#define WTERMSIG(status) ((status) & 127)
#define WIFEXITED(status) (WTERMSIG(status) == 0)
#define WIFSIGNALED(status) ((unsigned)WTERMSIG(status) - 1 < 126)
int wait(int *);
int waitpid(int, int *, int);
