// C promises only the low three bits of remquo's quotient, and devices give from three to seven.
// These give what glibc does: three bits of the truncated quotient, plus one if it was rounded up.

// clang-format off
#define DEFINE_REMQUO(name, F, native, SPACE) \
    IMPEL_FN OVERLOADABLE F name(F x, F y, SPACE int *quotient) \
    { \
        int whole = 0; \
        const F rest = native(x, y, &whole); \
        const bool was_rounded_up = x < 0 ? rest > 0 : rest < 0; \
        const int bits = (((whole < 0 ? -whole : whole) - was_rounded_up) & 7) + was_rounded_up; \
        *quotient = (x < 0) != (y < 0) ? -bits : bits; \
        return rest; \
    }

#ifdef __OPENCL_VERSION__
#define OVERLOADABLE __attribute__((overloadable))
#define DEFINE_REMQUOS(name, F, native) \
    DEFINE_REMQUO(name, F, native, __private) DEFINE_REMQUO(name, F, native, __global)
#else
#define OVERLOADABLE
#define DEFINE_REMQUOS(name, F, native) DEFINE_REMQUO(name, F, native, IMPEL_GLOBAL)
#endif

DEFINE_REMQUOS(remquo32, float, IMPEL_MATH32(remquo))
#if HAS_F64
DEFINE_REMQUOS(remquo64, double, remquo)
#endif
// clang-format on
