// A reason gives a cure only where that cure would work.
// RUN: passwalk opt %s -passes=mem2reg,loop-rotate,licm,gvn,loop-unroll,tailcallelim --explain 2>said >/dev/null; ! grep 'run mem2reg first' said && grep 'do not unroll' said && grep 'keep the recursion' said
// RUN: passwalk opt %s -passes=loop-unroll,tailcallelim --explain 2>said >/dev/null; grep 'loop-unroll @polls.*run mem2reg first' said && grep '@counts_down.*run mem2reg first' said && ! grep 'tailcallelim @fibonacci.*run mem2reg first' said
// RUN: passwalk opt %s -passes=mem2reg,gvn --explain 2>said >/dev/null; grep '@local_restrict.*declare the parameter %a of @local_restrict restrict' said && grep '@one_array.*must load again' said && ! grep '@one_array.*restrict' said
// RUN: passwalk opt %s -passes=mem2reg,licm --explain 2>said >/dev/null; grep '@polls.*(\*flag).*volatile' said && grep '@calls.*@square.*Run function-attrs' said && grep '@calls.*@logs' said && ! grep '@logs.*function-attrs' said
// RUN: passwalk opt %s -passes=mem2reg --explain 2>said >/dev/null; grep '%apart stays.*Run sroa' said && grep '%given stays.*@show' said && ! grep '%given stays.*\(sroa\|Inlining\)' said

int polls(volatile int *flag, int n) {
  int seen = 0;
  for (int i = 0; i < n; i++) seen += *flag;
  return seen;
}

int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) - fibonacci(n - 2); }

int counts_down(int n) {
  if (n == 0) return 0;
  int rest = counts_down(n - 1);
  return rest;
}

int local_restrict(int *a, int *b) {
  int *restrict from = a, *restrict to = b;
  int first = *from;
  *to = 1;
  return first + *from;
}

int one_array(int *restrict a, int i, int j) {
  int *element = a + i;
  int first = *element;
  a[j] = 1;
  return first + *element;
}

int logged;
int square(int x) { return x * x; }
int logs(int x) { return logged += x; }

int calls(int n, int k) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum += square(k) + logs(k);
  return sum;
}

struct pair { int x, y; };
void show(struct pair *);

int structs(void) {
  struct pair apart, given;
  apart.y = 1;
  show(&given);
  given.y = 2;
  return apart.y + given.y;
}
