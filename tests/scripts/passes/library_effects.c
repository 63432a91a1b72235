// What the table of library functions says of a call lets passes move it, or move loads past it.
// RUN: passwalk opt %s -p mem2reg,loop-simplify,licm,gvn,dse --check -o out.ll && passwalk run out.ll
// RUN: passwalk opt %s -p mem2reg,loop-simplify,licm | awk '/^define/ { f = $0 } /^[a-z.]+:/ { b = $1 } /call .*@strlen/ { print f, b }' > calls && grep -q '@reads(.* entry:' calls && grep -q '@writes(.* for.cond:' calls && grep -q '@copies(.* for.cond:' calls
// RUN: passwalk opt %s -p mem2reg,gvn | sed -n '/^define.*@past_errno/,/^}/p' | grep -q 'ret i32 7'
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

int reads(const char *s) {
    int sum = 0;
    for (size_t i = 0; i < strlen(s); i++) sum += s[i];
    return sum;
}

int writes(char *s, char *t) {
    int rounds = 0;
    for (size_t i = 0; i < strlen(s); i++, rounds++) t[2] = 0;
    return rounds;
}

int copies(char *s) {
    int rounds = 0;
    for (size_t i = 0; i < strlen(s); i++, rounds++) strcpy(s, "a");
    return rounds;
}

int counter;
void *kept;

int past_errno(double x) {
    counter = 7;
    sqrt(x);
    kept = malloc(8);
    return counter;
}

int sees_errno(int *error, double x) {
    *error = 0;
    sqrt(x);
    return *error;
}

int appends(void) {
    char text[8];
    text[0] = 'a';
    text[1] = 0;
    strcat(text, "b");
    text[0] = 'c';
    return text[1];
}

int main(void) {
    char one[] = "hello", other[] = "hello";
    int is_right = reads("ab") == 'a' + 'b' && writes(one, one) == 2 && copies(other) == 1;
    return !(is_right && past_errno(-1) == 7 && sees_errno(&errno, -1) == EDOM && appends() == 'b');
}
