// A byte that is not UTF-8 is harmless in a comment, and anywhere else an error at its place.
// RUN: sed 's/COMMENT/\xe9/' %s > a.c && passwalk run a.c && passwalk share a.c --as-file | passwalk replay - | passwalk run -
// RUN: sed '$s/cafe/caf\xe9/' %s > a.c && ! passwalk run a.c 2> said && grep '^a.c:14:36: error: .*save the file as UTF-8' said
// RUN: sed '/^#define/s/x/\xe9/' %s | tr '\n' '\r' > a.c && ! passwalk run a.c 2> said && grep '^a.c:13:17: error: .*UTF-8' said
// RUN: printf 'int \xe9;' > a.h && echo '#include "a.h"' > a.c && ! passwalk run a.c 2> said && grep '^a.h:1:5: error: .*UTF-8' said
// RUN: printf 'int main(void) { return sizeof "\xef\xbf\xbd" != 4; }' > a.c && passwalk run a.c
// RUN: iconv -t UTF-16 %s > a.c && passwalk run a.c
// RUN: iconv -t UTF-16LE %s > a.c && ! passwalk run a.c 2> said && grep 'save the file as UTF-8' said
// RUN: passwalk share %s --as-file | sed 's/cafe/caf\xe9/g' > a.passwalk && ! passwalk replay a.passwalk 2> said && grep 'line 1, column .*UTF-8' said
#if 0
COMMENT
#endif /* COMMENT */
#define LETTER 'x' // COMMENT
int main(void) { return sizeof "cafe" != 5; }
