// What would change the program and is not supported is an error that names it.
// RUN: for n in $(seq 1 22); do ! passwalk opt %s -DCASE=$n -disable-output 2> said && grep -qF "$(sed -n "/CASE == $n /s/.*\/\/ //p" %s)" said || { echo $n; cat said; exit 1; }; done
#if CASE == 1 // attribute `naked`
__attribute__((naked)) void f(void) {}
#elif CASE == 2 // `musttail` needs a call
int f(int n) { [[clang::musttail]] return f(n) + 1; }
#elif CASE == 3 // `__declspec`
__declspec(align(16)) int x;
#elif CASE == 4 // `wrapv`
__attribute__((optimize("O2", "-fwrapv"))) int f(void);
#elif CASE == 5 // pragma GCC optimize ("trapv")
#pragma GCC optimize("trapv")
#elif CASE == 6 // pragma STDC FENV_ACCESS` is not
_Pragma("STDC FENV_ACCESS ON")
#elif CASE == 7 // pragma weak name = other
#pragma weak a = b
#elif CASE == 8 // `asm goto`
void f(void) { asm goto("" :::: out); out:; }
#elif CASE == 9 // the flags or a named register
int f(void) { int zero; asm("" : "=@ccz"(zero)); return zero; }
#elif CASE == 10 // global `register` variable
register long sp asm("rsp");
#elif CASE == 11 // atomic operation `__sync_fetch_and_add`
int f(int *p) { return __sync_fetch_and_add(p, 1); }
#elif CASE == 12 // can be `_Thread_local` only
void f(void) { _Thread_local int x; }
#elif CASE == 13 // `static` cannot be used here
int *f(void) { return &(int static){1}; }
#elif CASE == 14 // needs an initializer
__auto_type x;
#elif CASE == 15 // more than 32768 bytes
typedef int page __attribute__((aligned(65536)));
#elif CASE == 16 // `mode` on `int *`
int *p __attribute__((mode(QI)));
#elif CASE == 17 // symbol `b` is defined twice
int a asm("b") = 1, b = 2;
#elif CASE == 18 // skips a declaration that has a variable length
int f(int n) { goto in; { typedef int row[n]; in: return sizeof(row); } }
#elif CASE == 19 // skips a declaration that has a variable length
int f(int n) { switch (n) { int (*rows)[n]; case 1: return sizeof *rows; } return 0; }
#elif CASE == 20 // something `weak`
void f(void); int has_f = f != 0; void f(void) __attribute__((weak));
#elif CASE == 21 // attribute `cleanup`
void f(int x[__attribute__((cleanup(f))) 1]);
#elif CASE == 22 // needs 4 digits
int gr\u00;
#endif
