void shift(long *restrict a, const long *restrict b, const long *restrict count) {
    a[0] = b[0] >> count[0];
    a[1] = b[1] >> count[1];
    a[2] = b[2] >> count[2];
    a[3] = b[3] >> count[3];
}

void overlap(int *a, const int *b) {
    a[0] = b[0] + 1;
    a[1] = b[1] + 2;
}
