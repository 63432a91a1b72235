#pragma once
#include <sys/types.h>
#include <time.h>
int sched_yield(void);
