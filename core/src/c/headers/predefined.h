/* What the compiler itself defines. */
#define __STDC__ 1
#define __STDC_VERSION__ 201112L
#define __STDC_HOSTED__ 1
#define __STDC_UTF_16__ 1
#define __STDC_UTF_32__ 1
#define __STDC_NO_ATOMICS__ 1
#define __STDC_NO_COMPLEX__ 1
#define __STDC_NO_THREADS__ 1
#define __passwalk__ 1
#define __GNUC__ 4
#define __GNUC_MINOR__ 2
#define __GNUC_PATCHLEVEL__ 1
#define __GNUC_STDC_INLINE__ 1
#define __VERSION__ "Passwalk"
#define __x86_64__ 1
#define __x86_64 1
#define __amd64__ 1
#define __linux__ 1
#define __linux 1
#define __unix__ 1
#define __ELF__ 1
#define __LP64__ 1
#define _LP64 1
#define __USER_LABEL_PREFIX__

/* The clock stands still, so that a link gives the same program on any day. */
#define __DATE__ "Jan  1 2000"
#define __TIME__ "00:00:00"

#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __ORDER_PDP_ENDIAN__ 3412
#define __BYTE_ORDER__ 1234
#define __CHAR_BIT__ 8
#define __BIGGEST_ALIGNMENT__ 16
#define __SIZEOF_SHORT__ 2
#define __SIZEOF_INT__ 4
#define __SIZEOF_LONG__ 8
#define __SIZEOF_LONG_LONG__ 8
#define __SIZEOF_INT128__ 16
#define __SIZEOF_POINTER__ 8
#define __SIZEOF_SIZE_T__ 8
#define __SIZEOF_FLOAT__ 4
#define __SIZEOF_DOUBLE__ 8
#define __SIZEOF_LONG_DOUBLE__ 16
#define __SCHAR_MAX__ 127
#define __SHRT_MAX__ 32767
#define __INT_MAX__ 2147483647
#define __LONG_MAX__ 9223372036854775807L
#define __LONG_LONG_MAX__ 9223372036854775807LL
#define __SIZE_MAX__ 18446744073709551615UL
#define __PTRDIFF_MAX__ __LONG_MAX__
#define __WCHAR_MAX__ __INT_MAX__
#define __SIZE_TYPE__ unsigned long
#define __PTRDIFF_TYPE__ long
#define __WCHAR_TYPE__ int
#define __WINT_TYPE__ unsigned int
#define __INTPTR_TYPE__ long
#define __UINTPTR_TYPE__ unsigned long
#define __INTMAX_TYPE__ long
#define __UINTMAX_TYPE__ unsigned long
#define __INT8_TYPE__ signed char
#define __UINT8_TYPE__ unsigned char
#define __INT_LEAST8_TYPE__ signed char
#define __UINT_LEAST8_TYPE__ unsigned char
#define __INT16_TYPE__ short
#define __UINT16_TYPE__ unsigned short
#define __INT_LEAST16_TYPE__ short
#define __UINT_LEAST16_TYPE__ unsigned short
#define __INT32_TYPE__ int
#define __UINT32_TYPE__ unsigned int
#define __INT_LEAST32_TYPE__ int
#define __UINT_LEAST32_TYPE__ unsigned int
#define __INT64_TYPE__ long
#define __UINT64_TYPE__ unsigned long
#define __INT_LEAST64_TYPE__ long
#define __UINT_LEAST64_TYPE__ unsigned long
#define __FLT_MANT_DIG__ 24
#define __FLT_MIN__ 0x1p-126F
#define __FLT_MAX__ 0x1.fffffep127F
#define __FLT_EPSILON__ 0x1p-23F
#define __FLT_DENORM_MIN__ 0x1p-149F
#define __DBL_MANT_DIG__ 53
#define __DBL_MIN__ 0x1p-1022
#define __DBL_MAX__ 0x1.fffffffffffffp1023
#define __DBL_EPSILON__ 0x1p-52
#define __DBL_DENORM_MIN__ 0x1p-1074
#define __LDBL_MANT_DIG__ 64
#define __LDBL_MIN__ 0x1p-16382L
#define __LDBL_MAX__ 0x1.fffffffffffffffep16383L
#define __LDBL_EPSILON__ 0x1p-63L
#define __LDBL_DENORM_MIN__ 0x1p-16445L

#define __has_builtin(name) 0
#define __has_feature(name) 0
#define __has_extension(name) 0

typedef __int128 __int128_t;
typedef unsigned __int128 __uint128_t;
typedef struct __va_list_tag {
  unsigned gp_offset, fp_offset;
  void *overflow_arg_area, *reg_save_area;
} __builtin_va_list[1];

/* These only advise the optimizer. Their arguments are still evaluated. */
#define __builtin_expect(value, expected) ((long)((void)(expected), (value)))
#define __builtin_prefetch(address, ...) ((void)(address))
#define __builtin_assume_aligned(address, ...) ((void)(__VA_ARGS__), (void *)(address))

/* "The size is unknown" is always a right answer. */
#define __builtin_object_size(address, kind) ((kind) < 2 ? -1UL : 0UL)

#define __builtin_parity(x) (__builtin_popcount(x) & 1)
#define __builtin_parityl(x) (__builtin_popcountl(x) & 1)
#define __builtin_parityll(x) (__builtin_popcountll(x) & 1)
#define __builtin_inf() (1.0 / 0.0)
#define __builtin_inff() (1.0f / 0.0f)
#define __builtin_infl() (1.0L / 0.0L)
#define __builtin_huge_val() __builtin_inf()
#define __builtin_huge_valf() __builtin_inff()
#define __builtin_huge_vall() __builtin_infl()
#define __builtin_signbit(x) (__builtin_copysign(1.0, (x)) < 0)
#define __builtin_isnan(x) ({ __auto_type __value = (x); __value != __value; })
#define __builtin_isinf(x) (__builtin_isinf_sign(x) != 0)
#define __builtin_isinf_sign(x) ({ __auto_type __value = (x); (__value == __builtin_inff()) - (__value == -__builtin_inff()); })
#define __builtin_isfinite(x) ({ __auto_type __value = (x); __value - __value == 0; })
#define __builtin_isnormal(x) __builtin_fpclassify(0, 0, 1, 0, 0, x)
#define __builtin_fpclassify(nan, infinite, normal, subnormal, zero, x) ({ \
  __auto_type __value = (x); \
  __auto_type __least = _Generic(__value, float: __FLT_MIN__, long double: __LDBL_MIN__, default: __DBL_MIN__); \
  __value != __value ? (nan) : __value - __value != 0 ? (infinite) : __value == 0 ? (zero) \
    : __value < __least && __value > -__least ? (subnormal) : (normal); })
#define __builtin_isgreater(x, y) ((x) > (y))
#define __builtin_isgreaterequal(x, y) ((x) >= (y))
#define __builtin_isless(x, y) ((x) < (y))
#define __builtin_islessequal(x, y) ((x) <= (y))
#define __builtin_islessgreater(x, y) ({ __auto_type __x = (x); __auto_type __y = (y); __x < __y || __x > __y; })
#define __builtin_isunordered(x, y) (__builtin_isnan(x) | __builtin_isnan(y))
