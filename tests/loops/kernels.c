// Loops as people write them. Those whose names begin with `scalar_` must not be vectorized.
// With no arguments this prints a checksum for each. With a name and a count, it times that one.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef signed char i8;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
struct point { float x, y; };
struct pixel { u8 r, g, b; };

#define KERNEL(name, T) __attribute__((noinline)) long name(int n, T *restrict out, T *restrict x, T *restrict y)
#define OVERLAPPING(name, T) __attribute__((noinline)) long name(int n, T *out, T *x, T *y)
#define EACH for (int i = 0; i < n; i++)

KERNEL(saxpy, float) { EACH out[i] = 0.5f * x[i] + y[i]; return 0; }
OVERLAPPING(in_place, double) { EACH out[i] = out[i] * 0.5 + x[i]; return 0; }
OVERLAPPING(may_overlap, int) { EACH out[i] = (x[i] ^ y[i]) & 1023; return 0; }
OVERLAPPING(overlapping_stencil, int) { for (int i = 1; i < n; i++) out[i] = (x[i - 1] + x[i + 1]) >> 1; return 0; }
OVERLAPPING(scale_by_first, int) { EACH out[i] = (x[i] * y[0]) & 255; return 0; }
OVERLAPPING(swap, int) { EACH { int kept = out[i]; out[i] = x[i]; x[i] = kept; } return 0; }
KERNEL(backwards, short) { for (int i = n - 1; i >= 0; i--) out[i] = x[i] + y[i]; return 0; }
KERNEL(reverse, int) { EACH out[i] = x[n - 1 - i]; return 0; }
KERNEL(count_down, int) { while (n--) *out++ = *x++ - *y++; return 0; }
KERNEL(pointers, int) { for (int *end = x + n; x < end; x++) *out++ = *x * 4; return 0; }
KERNEL(sizes, long) { for (size_t i = 0; i < (size_t)n; i++) out[i] = x[i] - y[i]; return 0; }
KERNEL(inclusive, int) { for (int i = 1; i <= n; i++) out[i] = x[i] | y[i - 1]; return 0; }
KERNEL(unsigned_offset, int) { u32 by = y[0] & 7; for (u32 i = 0; i < (u32)n; i++) out[i] = x[i + by] + 1; return 0; }
KERNEL(ramp, int) { EACH out[i] = x[i] + 3 * i; return 0; }
KERNEL(float_ramp, float) { EACH out[i] = x[i] * i; return 0; }
KERNEL(second_counter, int) { int k = y[0]; EACH { out[i] = k; k += y[1]; } return k; }
KERNEL(last_value, int) { int last = 0; EACH out[i] = last = x[i] * 2 + y[i]; return last; }
KERNEL(differences, int) { int before = 0; EACH { out[i] = x[i] - before; before = x[i]; } return before; }
KERNEL(stencil, double) { for (int i = 1; i + 1 < n; i++) out[i] = 0.25 * (x[i - 1] + x[i + 1]) + 0.5 * x[i]; return 0; }
KERNEL(distance_four, int) { for (int i = 4; i < n; i++) out[i] = (out[i - 4] + x[i]) & 255; return 0; }
KERNEL(shift_down, int) { EACH out[i] = out[i + 1] + x[i]; return 0; }
KERNEL(dot, int) { int sum = 0; EACH sum += x[i] * y[i]; return sum; }
KERNEL(dot_of_shorts, short) { int sum = 0; EACH sum += x[i] * y[i]; return sum; }
KERNEL(long_sum, int) { long sum = 0; EACH sum += x[i]; return sum; }
KERNEL(byte_sum, u8) { u8 sum = 0; EACH sum += x[i]; return sum; }
KERNEL(two_sums, u32) { u32 sum = 0, bits = 0; EACH { sum -= x[i]; bits ^= y[i]; } return sum + bits; }
KERNEL(product, u32) { u32 product = 1; EACH product *= x[i] | 1; return product; }
KERNEL(positive_sum, int) { int sum = 0; EACH if (x[i] > 0) sum += x[i]; return sum; }
KERNEL(count_bytes, i8) { int count = 0; EACH count += x[i] == 7; return count; }
KERNEL(count_floats, float) { int count = 0; EACH if (x[i] > y[i]) count++; return count; }
KERNEL(maximum, int) { int best = -1000; EACH if (x[i] > best) best = x[i]; return best; }
KERNEL(short_minimum, short) { short best = 1000; EACH best = x[i] < best ? x[i] : best; return best; }
KERNEL(distance_sum, u8) { int sum = 0; EACH sum += abs(x[i] - y[i]); return sum; }
KERNEL(any, int) { int found = 0; EACH if (x[i] == 23) found = 1; return found; }
KERNEL(last_match, int) { int found = -1; EACH if (x[i] == 7) found = i; return found; }
KERNEL(threshold, float) { EACH if (x[i] > 3) out[i] = x[i] - 3; else out[i] = 0; return 0; }
KERNEL(three_ways, int) { EACH if (x[i] < 0) out[i] = -1; else if (x[i] > 9) out[i] = y[i]; else out[i] = x[i]; return 0; }
KERNEL(sometimes, int) { EACH if (x[i] > 0) out[i] = y[i]; return 0; }
KERNEL(clamp, int) { EACH out[i] = x[i] < -5 ? -5 : x[i] > 9 ? 9 : x[i]; return 0; }
KERNEL(saturate, u8) { EACH { int sum = x[i] + y[i]; out[i] = sum > 255 ? 255 : sum; } return 0; }
KERNEL(average, u8) { EACH out[i] = (x[i] + y[i] + 1) >> 1; return 0; }
KERNEL(upper_case, i8) { EACH out[i] = x[i] >= 0 && x[i] <= 9 ? x[i] - 32 : x[i]; return 0; }
KERNEL(fixed_point, short) { EACH out[i] = (x[i] * y[i]) >> 8; return 0; }
KERNEL(thirds, int) { EACH out[i] = x[i] / 3; return 0; }
KERNEL(rotate, u32) { EACH out[i] = x[i] << 5 | x[i] >> 27; return 0; }
KERNEL(through_double, float) { EACH out[i] = x[i] * 0.3 + y[i]; return 0; }
KERNEL(to_integer, float) { EACH out[i] = (int)(x[i] * 0.7f); return 0; }
KERNEL(mode, int) { int mode = y[0]; EACH if (mode > 0) out[i] = x[i] + mode; else out[i] = x[i] * x[i]; return 0; }
KERNEL(evens, int) { for (int i = 0; i < n / 2; i++) out[i] = x[2 * i] + 1; return 0; }
KERNEL(pairs, int) { for (int i = 0; i + 1 < n; i += 2) { out[i] = x[i + 1]; out[i + 1] = -x[i]; } return 0; }
KERNEL(points, float) { struct point *p = (struct point *)x; for (int i = 0; i < n / 2; i++) out[i] = p[i].x * p[i].y; return 0; }
KERNEL(grey, u8) { struct pixel *p = (struct pixel *)x; for (int i = 0; i < n / 3; i++) out[i] = (p[i].r + 2 * p[i].g + p[i].b) >> 2; return 0; }
KERNEL(rows, float) { int side = n / 16; for (int r = 0; r < 16; r++) for (int c = 0; c < side; c++) out[r * side + c] = x[r * side + c] * y[r]; return 0; }
KERNEL(columns, int) { if (n >= 1024) for (int c = 0; c < 64; c++) for (int r = 0; r < 16; r++) out[r * 64 + c] = x[r * 64 + c] + y[r * 64 + c]; return 0; }
KERNEL(filter, int) { EACH { int sum = 0; for (int k = 0; k < 4; k++) sum += x[i + k] * y[k]; out[i] = sum; } return 0; }
KERNEL(scalar_distance_one, int) { for (int i = 1; i < n; i++) out[i] = (out[i - 1] + x[i]) & 255; return 0; }
KERNEL(scalar_float_sum, float) { float sum = 0; EACH sum += x[i] * 1e4f + y[i] * 0.37f; return (long)(sum * 64); }
KERNEL(scalar_prefix_sums, int) { int sum = 0; EACH out[i] = sum += x[i]; return 0; }
KERNEL(scalar_histogram, int) { EACH out[x[i] & 15]++; return 0; }
KERNEL(scalar_hash, u8) { u32 hash = 0; EACH hash = hash * 31 + x[i]; return hash; }
KERNEL(scalar_search, int) { EACH if (x[i] == 1000) return i; return -1; }

enum { SIZE = 1100, LONGEST = 1027 };
typedef long kernel(int, void *, void *, void *);
struct row { const char *name; kernel *run; int size, is_float, may_overlap; };
#define ROW(name, T) { #name, (kernel *)name, sizeof(T), (T)0.5 != 0, 0 }
#define OVERLAPPING_ROW(name, T) { #name, (kernel *)name, sizeof(T), (T)0.5 != 0, 1 }
static struct row table[] = {
  ROW(saxpy, float), OVERLAPPING_ROW(in_place, double), OVERLAPPING_ROW(may_overlap, int),
  OVERLAPPING_ROW(overlapping_stencil, int), OVERLAPPING_ROW(scale_by_first, int), OVERLAPPING_ROW(swap, int),
  ROW(backwards, short), ROW(reverse, int), ROW(count_down, int), ROW(pointers, int), ROW(sizes, long),
  ROW(inclusive, int), ROW(unsigned_offset, int), ROW(ramp, int), ROW(float_ramp, float), ROW(second_counter, int),
  ROW(last_value, int), ROW(differences, int), ROW(stencil, double), ROW(distance_four, int), ROW(shift_down, int),
  ROW(dot, int), ROW(dot_of_shorts, short), ROW(long_sum, int), ROW(byte_sum, u8), ROW(two_sums, u32),
  ROW(product, u32), ROW(positive_sum, int), ROW(count_bytes, i8), ROW(count_floats, float), ROW(maximum, int),
  ROW(short_minimum, short), ROW(distance_sum, u8), ROW(any, int), ROW(last_match, int), ROW(threshold, float),
  ROW(three_ways, int), ROW(sometimes, int), ROW(clamp, int), ROW(saturate, u8), ROW(average, u8),
  ROW(upper_case, i8), ROW(fixed_point, short), ROW(thirds, int), ROW(rotate, u32), ROW(through_double, float),
  ROW(to_integer, float), ROW(mode, int), ROW(evens, int), ROW(pairs, int), ROW(points, float), ROW(grey, u8),
  ROW(rows, float), ROW(columns, int), ROW(filter, int), ROW(scalar_distance_one, int), ROW(scalar_float_sum, float),
  ROW(scalar_prefix_sums, int), ROW(scalar_histogram, int), ROW(scalar_hash, u8), ROW(scalar_search, int),
};

static char *arrays[3];

__attribute__((noinline)) static void fill(const struct row *row, int salt, int count) {
  for (int array = 0; array < 3; array++)
    for (int i = 0; i < count; i++) {
      long number = (i * (37 - 7 * array) + salt) % 41 - 17;
      float single = number;
      double wide = number;
      void *bytes = !row->is_float ? (void *)&number : row->size == 4 ? (void *)&single : &wide;
      memcpy(arrays[array] + i * row->size, bytes, row->size);
    }
}

__attribute__((noinline)) static unsigned long trial(const struct row *row, int n, char *out, char *x) {
  int count = n + 64;
  fill(row, n, count);
  unsigned long digest = row->run(n, out, x, arrays[2]);
  for (int i = 0; i < count * row->size; i++)
    digest = digest * 31 + arrays[0][i] * 7 + arrays[1][i];
  return digest;
}

int main(int argc, char **argv) {
  static const int lengths[] = {0, 1, 2, 3, 4, 7, 8, 9, 16, 31, 32, 33, 41, 64, 67, 127, 128, 161, LONGEST};
  for (int array = 0; array < 3; array++)
    arrays[array] = aligned_alloc(64, SIZE * 16);
  for (struct row *row = table; row < table + sizeof table / sizeof *table; row++) {
    if (argc > 2) {
      fill(row, 0, SIZE);
      for (long repeats = strcmp(argv[1], row->name) ? 0 : atol(argv[2]); repeats > 0; repeats--)
        row->run(LONGEST, arrays[0], arrays[1], arrays[2]);
      continue;
    }
    unsigned long digest = 0;
    for (size_t length = 0; length < sizeof lengths / sizeof *lengths; length++)
      digest = digest * 31 + trial(row, lengths[length], arrays[0], arrays[1]);
    for (int gap = -10; row->may_overlap && gap <= 10; gap++)
      digest = digest * 31 + trial(row, 70, arrays[1] + (20 + gap) * row->size, arrays[1] + 20 * row->size);
    printf("%s %lu\n", row->name, digest);
  }
  return 0;
}
