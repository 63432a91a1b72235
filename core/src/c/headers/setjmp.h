#pragma once
typedef struct __jmp_buf_tag { long __words[25]; } jmp_buf[1];
typedef jmp_buf sigjmp_buf;
int _setjmp(jmp_buf) __attribute__((returns_twice));
int __sigsetjmp(sigjmp_buf, int) __attribute__((returns_twice));
void longjmp(jmp_buf, int) __attribute__((noreturn));
void _longjmp(jmp_buf, int) __attribute__((noreturn));
void siglongjmp(sigjmp_buf, int) __attribute__((noreturn));
#define setjmp(buffer) _setjmp(buffer)
#define sigsetjmp(buffer, saves_mask) __sigsetjmp(buffer, saves_mask)
