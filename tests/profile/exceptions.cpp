// An exception leaves two functions in the middle of a block.
static void risky(int i) {
  if (i % 4 == 1)
    throw i;
}

static int through(int i) {
  for (int k = 0; k < i; k++)
    risky(i + k);
  return i;
}

int main() {
  int caught = 0;
  for (int i = 0; i < 9; i++)
    try {
      through(i);
    } catch (...) {
      caught++;
    }
  return caught == 0;
}
