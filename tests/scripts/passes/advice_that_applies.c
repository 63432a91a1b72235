// Restrict is advised where it would help, and nowhere else.
// RUN: passwalk opt %s -passes=mem2reg,gvn,dse,sandbox-vectorizer --explain -disable-output 2> said && test $(grep restrict said | grep -c @plain) -ge 3 && ! grep restrict said | grep -v @plain
int plain_load(int *a, int *b) { int first = *a; *b = 1; return first + *a; }
int plain_store(int *a, int *b) { *a = 1; int seen = *b; *a = 2; return seen; }
void plain_vector(double *a, double *b) { a[0] = b[0]; a[1] = b[1]; }
int one_array(int *restrict a, long i) { a[0] = 1; int seen = a[i]; a[0] = 2; a[i] = 3; return seen + a[0]; }
int *left, *right;
int loaded(void) { int *a = left, *b = right; int first = *a; *b = 1; return first + *a; }
