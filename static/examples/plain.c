int power(int base, unsigned exponent) {
  int result = 1;
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2)
      result *= base;
    base *= base;
  }
  return result;
}

int main(void) { return power(3, 4) - 81; }
