/* Each of these is laid out, passed and returned by code from two compilers. */
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#pragma pack(push, 2)
struct pragma_packed { char a; int b : 20; long z; };
#pragma pack(pop)
struct bytes { char a, b, z; };
struct two_floats { float a, z; };
struct three_floats { float a, b, z; };
struct mixed_word { float a; int z; };
struct double_int { double a; int z; };
struct int_double { int a; double z; };
struct two_longs { long a, z; };
struct nested { char a; struct { short inner[3]; } middle; float z; };
struct large { long a, b, z; };
struct extended { long double a; };
struct long_double_pair { char a; long double z; };
struct bit_fields { int a : 3; int : 0; char b : 7; long c : 50; unsigned z : 9; };
struct __attribute__((packed)) packed { char a; int b; short c : 11; int z : 30; };
struct over_aligned { char a; int z __attribute__((aligned(32))); };
union number { float a; int z; };
union floats { float a; double z; };

#define EACH(X) \
    X(struct, pragma_packed, z) X(struct, bytes, z) X(struct, two_floats, z) X(struct, three_floats, z) \
    X(struct, mixed_word, z) X(struct, double_int, z) X(struct, int_double, z) X(struct, two_longs, z) \
    X(struct, nested, z) X(struct, large, z) X(struct, extended, a) X(struct, long_double_pair, z) \
    X(struct, bit_fields, z) X(struct, packed, z) X(struct, over_aligned, z) X(union, number, z) X(union, floats, z)

/* `crowded` leaves one register of each kind, so a struct that needs two goes on the stack. */
#define DECLARE(keyword, name, last) \
    keyword name name##_alone(keyword name); \
    double name##_crowded(long, long, long, long, long, double, double, double, double, double, double, double, \
                          keyword name, short, float); \
    double name##_listed(int, ...); \
    size_t name##_layout(void);
EACH(DECLARE)
