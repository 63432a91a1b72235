void report(int value);

int scale(int x) {
  int level = 2;
  int verbose = level > 3;
  int unused = x * x;
  if (verbose)
    report(x);
  if (level == 2)
    x = x + x;
  else
    x = x / level;
  return x;
}
