// The tests of <math.h>, which take either float type. Each device has its own, but they differ in
// what they give for true, and some take no integers.

IMPEL_FN float float_of(u32 word)
{
    const union {
        u32 word;
        float value;
    } bits = {word};
    return bits.value;
}

// clang-format off
#define DEFINE_CLASSES(F, bits, copy_sign, least_normal) \
    IMPEL_FN int is_nan##bits(F x) { return x != x; } \
    IMPEL_FN int is_finite##bits(F x) { return x - x == 0; } \
    IMPEL_FN int is_negative##bits(F x) { return copy_sign((F)1, x) < 0; } \
    IMPEL_FN int is_normal##bits(F x) \
    { return is_finite##bits(x) && (x >= least_normal || x <= -least_normal); } \
    IMPEL_FN int sign_of_infinity##bits(F x) \
    { return (x == (F)float_of(0x7f800000U)) - (x == -(F)float_of(0x7f800000U)); } \
    IMPEL_FN int class_of##bits(F x) \
    { return x != x ? 0 : !is_finite##bits(x) ? 1 : is_normal##bits(x) ? 2 : x != 0 ? 3 : 4; }
DEFINE_CLASSES(float, 32, IMPEL_MATH32(copysign), 0x1p-126f)
#if HAS_F64
DEFINE_CLASSES(double, 64, copysign, 0x1p-1022)
#define CLASSIFY(test, x) (sizeof(x) == 4 ? test##32((float)(x)) : test##64((double)(x)))
IMPEL_FN int is_less_or_greater(double x, double y) { return x < y || x > y; }
#else
#define CLASSIFY(test, x) test##32((float)(x))
IMPEL_FN int is_less_or_greater(float x, float y) { return x < y || x > y; }
#endif
// clang-format on

IMPEL_FN int one_of_five(int which, int first, int second, int third, int fourth, int fifth)
{
    return which == 0   ? first
           : which == 1 ? second
           : which == 2 ? third
           : which == 3 ? fourth
                        : fifth;
}
