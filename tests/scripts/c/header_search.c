// Each #include means the file that a compiler would find, in the command and in a link.
// RUN: mkdir a first second && echo '#define A 1' > a/config.h && printf '#include_next <config.h>\n#define B 2\n' > first/config.h && echo '#define C 4' > second/config.h && echo '#error beside' > config.h && echo > a/string.h && cp %s m.c && passwalk run m.c -Ifirst -I$PWD/second && passwalk share $PWD/m.c -Ifirst -I$PWD/second --as-file > m.passwalk && ! grep $PWD m.passwalk && passwalk replay m.passwalk | passwalk run -
// RUN: mkdir a && printf '\177ELF' > a/config.h && cp %s m.c && ! passwalk run m.c 2> said && grep 'config.h: this is compiled machine code' said
#include "a/config.h"
#include "a/string.h"
#include "string.h"
#include <config.h>
#if __has_include("elsewhere/config.h")
#error there is no such folder
#endif
int main(void) { return A + B + C + strlen("") != 7 || (size_t)0; }
