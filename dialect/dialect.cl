// The names of C and its library that an operator's body may use. The generator prefixes every
// name in a body with u_, so any other name is an error that the compiler reports.

// clang-format off
#define u__Bool bool
#define u_IMPEL_GLOBAL IMPEL_GLOBAL
#define u_int8_t i8
#define u_uint8_t u8
#define u_int16_t i16
#define u_uint16_t u16
#define u_int32_t i32
#define u_uint32_t u32
#define u_int64_t i64
#define u_uint64_t u64
#define u_size_t u64
#define u_ptrdiff_t i64

// Macros arrive expanded, except in operators given as text.
#define u_INT8_MAX 127
#define u_INT8_MIN (-u_INT8_MAX - 1)
#define u_UINT8_MAX 255
#define u_INT16_MAX 32767
#define u_INT16_MIN (-u_INT16_MAX - 1)
#define u_UINT16_MAX 65535
#define u_INT32_MAX 2147483647
#define u_INT32_MIN (-u_INT32_MAX - 1)
#define u_UINT32_MAX 4294967295U
#define u_INT64_MAX 9223372036854775807L
#define u_INT64_MIN (-u_INT64_MAX - 1)
#define u_UINT64_MAX 18446744073709551615UL
#define u_INT_MAX u_INT32_MAX
#define u_INT_MIN u_INT32_MIN
#define u_UINT_MAX u_UINT32_MAX
#define u_SIZE_MAX u_UINT64_MAX
#define u_INT64_C(x) x##L
#define u_UINT64_C(x) x##UL
#define u_UINT32_C(x) x##U
#define u_FLT_MAX 0x1.fffffep127f
#define u_FLT_MIN 0x1p-126f
#define u_FLT_EPSILON 0x1p-23f
#define u_DBL_MAX 0x1.fffffffffffffp1023
#define u_DBL_MIN 0x1p-1022
#define u_DBL_EPSILON 0x1p-52
#define u_M_PI 3.14159265358979323846
#define u_M_E 2.7182818284590452354
#define u_INFINITY float_of(0x7f800000U)
#define u_NAN float_of(0x7fc00000U)
#define u_HUGE_VALF u_INFINITY
#define u_HUGE_VAL ((double)u_INFINITY)
#define u___builtin_inff() u_INFINITY
#define u___builtin_huge_valf() u_INFINITY
#define u___builtin_inf() ((double)u_INFINITY)
#define u___builtin_huge_val() ((double)u_INFINITY)
#define u___builtin_nanf(tag) u_NAN
#define u___builtin_nan(tag) ((double)u_NAN)
#define u___builtin_expect(x, likely) (x)

IMPEL_FN float float_of(u32 word) { WORDS_OF(float, u32) bits = {{word}}; return bits.value; }

// These take either float type, and the wider one holds both.
#if HAS_F64
typedef double widest_float;
#else
typedef float widest_float;
#endif
#define DEFINE_CLASSES(F, suffix, copy_sign) \
    IMPEL_FN int is_nan##suffix(F x) { return x != x; } \
    IMPEL_FN int is_finite##suffix(F x) { return x - x == 0; } \
    IMPEL_FN int is_infinite##suffix(F x) { return (x == (F)u_INFINITY) - (x == -(F)u_INFINITY); } \
    IMPEL_FN int is_negative##suffix(F x) { return copy_sign((F)1, x) < 0; }
DEFINE_CLASSES(float, 32, IMPEL_MATH32(copysign))
DEFINE_CLASSES(widest_float, 64, copysign)
#define classify(test, x) (sizeof(x) == 4 ? test##32((float)(x)) : test##64((widest_float)(x)))
#define u_isnan(x) classify(is_nan, x)
#define u_isfinite(x) classify(is_finite, x)
#define u_isinf(x) classify(is_infinite, x)
#define u_signbit(x) classify(is_negative, x)
#define u___builtin_isnan u_isnan
#define u___builtin_isfinite u_isfinite
#define u___builtin_isinf u_isinf
#define u___builtin_isinf_sign u_isinf
#define u___builtin_signbit u_signbit
#define u___builtin_signbitf u_signbit
#define u___builtin_signbitl(x) is_negative64((widest_float)(x))

IMPEL_FN u32 ctz32(u32 bits) { return impel_popcount32(~bits & (bits - 1)); }
IMPEL_FN u32 ctz64(u64 bits) { return popcount64(~bits & (bits - 1)); }
IMPEL_FN i64 magnitude(i64 x) { return x < 0 ? -x : x; }
#define u_abs(x) ((int)magnitude((int)(x)))
#define u_labs(x) magnitude(x)
#define u_llabs(x) magnitude(x)
#define u___builtin_popcount(x) ((int)impel_popcount32((u32)(x)))
#define u___builtin_popcountl(x) ((int)popcount64((u64)(x)))
#define u___builtin_popcountll u___builtin_popcountl
#define u___builtin_clz(x) ((int)impel_clz32((u32)(x)))
#define u___builtin_clzl(x) ((int)clz64((u64)(x)))
#define u___builtin_clzll u___builtin_clzl
#define u___builtin_ctz(x) ((int)ctz32((u32)(x)))
#define u___builtin_ctzl(x) ((int)ctz64((u64)(x)))
#define u___builtin_ctzll u___builtin_ctzl

// The casts give C's argument conversions where the functions are overloaded. The generator takes
// one to `double` as a sign that the function needs the feature f64.
#define u_acos(x) acos((double)(x))
#define u_acosf(x) IMPEL_MATH32(acos)((float)(x))
#define u_acosh(x) acosh((double)(x))
#define u_acoshf(x) IMPEL_MATH32(acosh)((float)(x))
#define u_asin(x) asin((double)(x))
#define u_asinf(x) IMPEL_MATH32(asin)((float)(x))
#define u_asinh(x) asinh((double)(x))
#define u_asinhf(x) IMPEL_MATH32(asinh)((float)(x))
#define u_atan(x) atan((double)(x))
#define u_atanf(x) IMPEL_MATH32(atan)((float)(x))
#define u_atanh(x) atanh((double)(x))
#define u_atanhf(x) IMPEL_MATH32(atanh)((float)(x))
#define u_cbrt(x) cbrt((double)(x))
#define u_cbrtf(x) IMPEL_MATH32(cbrt)((float)(x))
#define u_ceil(x) ceil((double)(x))
#define u_ceilf(x) IMPEL_MATH32(ceil)((float)(x))
#define u_cos(x) cos((double)(x))
#define u_cosf(x) IMPEL_MATH32(cos)((float)(x))
#define u_cosh(x) cosh((double)(x))
#define u_coshf(x) IMPEL_MATH32(cosh)((float)(x))
#define u_erf(x) erf((double)(x))
#define u_erff(x) IMPEL_MATH32(erf)((float)(x))
#define u_erfc(x) erfc((double)(x))
#define u_erfcf(x) IMPEL_MATH32(erfc)((float)(x))
#define u_exp(x) exp((double)(x))
#define u_expf(x) IMPEL_MATH32(exp)((float)(x))
#define u_exp2(x) exp2((double)(x))
#define u_exp2f(x) IMPEL_MATH32(exp2)((float)(x))
#define u_expm1(x) expm1((double)(x))
#define u_expm1f(x) IMPEL_MATH32(expm1)((float)(x))
#define u_fabs(x) fabs((double)(x))
#define u_fabsf(x) IMPEL_MATH32(fabs)((float)(x))
#define u_floor(x) floor((double)(x))
#define u_floorf(x) IMPEL_MATH32(floor)((float)(x))
#define u_lgamma(x) lgamma((double)(x))
#define u_lgammaf(x) IMPEL_MATH32(lgamma)((float)(x))
#define u_log(x) log((double)(x))
#define u_logf(x) IMPEL_MATH32(log)((float)(x))
#define u_log10(x) log10((double)(x))
#define u_log10f(x) IMPEL_MATH32(log10)((float)(x))
#define u_log1p(x) log1p((double)(x))
#define u_log1pf(x) IMPEL_MATH32(log1p)((float)(x))
#define u_log2(x) log2((double)(x))
#define u_log2f(x) IMPEL_MATH32(log2)((float)(x))
#define u_logb(x) logb((double)(x))
#define u_logbf(x) IMPEL_MATH32(logb)((float)(x))
#define u_rint(x) rint((double)(x))
#define u_rintf(x) IMPEL_MATH32(rint)((float)(x))
#define u_round(x) round((double)(x))
#define u_roundf(x) IMPEL_MATH32(round)((float)(x))
#define u_sin(x) sin((double)(x))
#define u_sinf(x) IMPEL_MATH32(sin)((float)(x))
#define u_sinh(x) sinh((double)(x))
#define u_sinhf(x) IMPEL_MATH32(sinh)((float)(x))
#define u_sqrt(x) sqrt((double)(x))
#define u_sqrtf(x) IMPEL_MATH32(sqrt)((float)(x))
#define u_tan(x) tan((double)(x))
#define u_tanf(x) IMPEL_MATH32(tan)((float)(x))
#define u_tanh(x) tanh((double)(x))
#define u_tanhf(x) IMPEL_MATH32(tanh)((float)(x))
#define u_tgamma(x) tgamma((double)(x))
#define u_tgammaf(x) IMPEL_MATH32(tgamma)((float)(x))
#define u_trunc(x) trunc((double)(x))
#define u_truncf(x) IMPEL_MATH32(trunc)((float)(x))
#define u_atan2(x, y) atan2((double)(x), (double)(y))
#define u_atan2f(x, y) IMPEL_MATH32(atan2)((float)(x), (float)(y))
#define u_copysign(x, y) copysign((double)(x), (double)(y))
#define u_copysignf(x, y) IMPEL_MATH32(copysign)((float)(x), (float)(y))
#define u_fdim(x, y) fdim((double)(x), (double)(y))
#define u_fdimf(x, y) IMPEL_MATH32(fdim)((float)(x), (float)(y))
#define u_fmax(x, y) fmax((double)(x), (double)(y))
#define u_fmaxf(x, y) IMPEL_MATH32(fmax)((float)(x), (float)(y))
#define u_fmin(x, y) fmin((double)(x), (double)(y))
#define u_fminf(x, y) IMPEL_MATH32(fmin)((float)(x), (float)(y))
#define u_fmod(x, y) fmod((double)(x), (double)(y))
#define u_fmodf(x, y) IMPEL_MATH32(fmod)((float)(x), (float)(y))
#define u_hypot(x, y) hypot((double)(x), (double)(y))
#define u_hypotf(x, y) IMPEL_MATH32(hypot)((float)(x), (float)(y))
#define u_nextafter(x, y) nextafter((double)(x), (double)(y))
#define u_nextafterf(x, y) IMPEL_MATH32(nextafter)((float)(x), (float)(y))
#define u_pow(x, y) pow((double)(x), (double)(y))
#define u_powf(x, y) IMPEL_MATH32(pow)((float)(x), (float)(y))
#define u_remainder(x, y) remainder((double)(x), (double)(y))
#define u_remainderf(x, y) IMPEL_MATH32(remainder)((float)(x), (float)(y))
#define u_fma(x, y, z) fma((double)(x), (double)(y), (double)(z))
#define u_fmaf(x, y, z) IMPEL_MATH32(fma)((float)(x), (float)(y), (float)(z))
#define u_ldexp(x, n) ldexp((double)(x), (int)(n))
#define u_ldexpf(x, n) IMPEL_MATH32(ldexp)((float)(x), (int)(n))
#define u_nearbyint(x) rint((double)(x))
#define u_nearbyintf(x) u_rintf(x)
#define u_lrint(x) ((long)rint((double)(x)))
#define u_lrintf(x) ((long)u_rintf(x))
#define u_lround(x) ((long)round((double)(x)))
#define u_lroundf(x) ((long)u_roundf(x))

#define DEFINE_WORD_ATOMIC(verb, T, bits) \
    IMPEL_FN T u_impel_atomic_##verb##_##T(IMPEL_GLOBAL T *at, T value) \
    { return (T)impel_##verb##bits((IMPEL_GLOBAL u##bits *)at, (u##bits)value); }
#define DEFINE_WORD_ATOMICS(T, bits) \
    DEFINE_WORD_ATOMIC(add, T, bits) DEFINE_WORD_ATOMIC(exchange, T, bits) \
    IMPEL_FN T u_impel_atomic_and_##T(IMPEL_GLOBAL T *at, T value) \
    { return (T)impel_and##bits((IMPEL_GLOBAL u##bits *)at, (u##bits)value); } \
    IMPEL_FN T u_impel_atomic_or_##T(IMPEL_GLOBAL T *at, T value) \
    { return (T)impel_or##bits((IMPEL_GLOBAL u##bits *)at, (u##bits)value); } \
    IMPEL_FN T u_impel_atomic_xor_##T(IMPEL_GLOBAL T *at, T value) \
    { return (T)impel_xor##bits((IMPEL_GLOBAL u##bits *)at, (u##bits)value); } \
    IMPEL_FN T u_impel_atomic_cas_##T(IMPEL_GLOBAL T *at, T expected, T value) \
    { return (T)impel_cas##bits((IMPEL_GLOBAL u##bits *)at, (u##bits)expected, (u##bits)value); }
#define DEFINE_ATOMICS(bits) \
    DEFINE_WORD_ATOMICS(u##bits, bits) DEFINE_WORD_ATOMICS(i##bits, bits) \
    DEFINE_WORD_ATOMIC(min, u##bits, bits) DEFINE_WORD_ATOMIC(max, u##bits, bits) \
    DEFINE_ATOMIC(u_impel_atomic_min_i##bits, i##bits, u##bits, impel_cas##bits, \
                  value < old ? value : old) \
    DEFINE_ATOMIC(u_impel_atomic_max_i##bits, i##bits, u##bits, impel_cas##bits, \
                  value > old ? value : old)
DEFINE_ATOMICS(32)
#define u_impel_atomic_add_f32(at, value) impel_add_f32(at, (float)(value))
#if HAS_ATOMICS_64
DEFINE_ATOMICS(64)
#define u_impel_atomic_add_f64(at, value) impel_add_f64(at, (double)(value))
#endif
// clang-format on
