#pragma once
typedef float float_t;
typedef double double_t;
#define HUGE_VAL __builtin_inf()
#define HUGE_VALF __builtin_inff()
#define HUGE_VALL __builtin_infl()
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476
#define fpclassify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)
#define isinf(x) __builtin_isinf_sign(x)
#define isnan(x) __builtin_isnan(x)
#define isfinite(x) __builtin_isfinite(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)
#define isgreater(x, y) __builtin_isgreater(x, y)
#define isgreaterequal(x, y) __builtin_isgreaterequal(x, y)
#define isless(x, y) __builtin_isless(x, y)
#define islessequal(x, y) __builtin_islessequal(x, y)
#define islessgreater(x, y) __builtin_islessgreater(x, y)
#define isunordered(x, y) __builtin_isunordered(x, y)
REAL sqrt(REAL);
REAL cbrt(REAL);
REAL fabs(REAL);
REAL floor(REAL);
REAL ceil(REAL);
REAL trunc(REAL);
REAL round(REAL);
REAL rint(REAL);
REAL nearbyint(REAL);
REAL sin(REAL);
REAL cos(REAL);
REAL tan(REAL);
REAL asin(REAL);
REAL acos(REAL);
REAL atan(REAL);
REAL sinh(REAL);
REAL cosh(REAL);
REAL tanh(REAL);
REAL asinh(REAL);
REAL acosh(REAL);
REAL atanh(REAL);
REAL exp(REAL);
REAL exp2(REAL);
REAL expm1(REAL);
REAL log(REAL);
REAL log2(REAL);
REAL log10(REAL);
REAL log1p(REAL);
REAL logb(REAL);
REAL erf(REAL);
REAL erfc(REAL);
REAL tgamma(REAL);
REAL lgamma(REAL);
REAL pow(REAL, REAL);
REAL atan2(REAL, REAL);
REAL fmod(REAL, REAL);
REAL remainder(REAL, REAL);
REAL hypot(REAL, REAL);
REAL fmin(REAL, REAL);
REAL fmax(REAL, REAL);
REAL fdim(REAL, REAL);
REAL copysign(REAL, REAL);
REAL nextafter(REAL, REAL);
REAL fma(REAL, REAL, REAL);
REAL ldexp(REAL, int);
REAL scalbn(REAL, int);
REAL scalbln(REAL, long);
REAL frexp(REAL, int *);
REAL modf(REAL, REAL *);
REAL nan(const char *);
int ilogb(REAL);
long lround(REAL);
long lrint(REAL);
long long llround(REAL);
long long llrint(REAL);
