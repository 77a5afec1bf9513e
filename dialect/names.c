// The one list of the dialect's names. names.h says what each kind of row means.
//
// A macro operator arrives with the C library's macros expanded, so the list also has the
// compilers' built-in functions that those expand to.
#include "dialect/names.h"

#include "base/arithmetic.h"
#include "base/token.h"
#include "bits.cl.h"
#include "classes.cl.h"
#include "language.cl.h"
#include "operator_atomics.cl.h"
#include "overloads.cl.h"
#include "remquo.cl.h"
#include <float.h>
#include <impel/device.h>
#include <impel/operator.h>
#include <limits.h>
#include <math.h>

// clang-format off
#define WORD(kind, name, spelled) {name, kind, .spelling = spelled},
#define KEYWORD(name) WORD(NAME_KEYWORD, #name, #name)
#define TYPE_WORD(name) WORD(NAME_TYPE_WORD, #name, #name)
#define IGNORED(name) WORD(NAME_QUALIFIER, #name, "")
#define TYPE(name, spelled) WORD(NAME_TYPE, #name, #spelled)
#define CONSTANT(name, ...) {#name, NAME_CONSTANT, .text = #__VA_ARGS__},
#define AS_ON_THE_HOST(name) {#name, NAME_CONSTANT, .text = IMPEL__TEXT(name)},
#define ALIAS(name, other) {#name, NAME_ALIAS, .text = #other},
#define MACRO(name, parameters, ...) {#name, NAME_MACRO, .text = #parameters " " #__VA_ARGS__},
#define FUNCTION(R, name, parameters, ...) \
    {#name, NAME_FUNCTION, .text = #R " " #name #parameters " " #__VA_ARGS__},
#define SOURCE(name, file, spelled) {#name, NAME_SOURCE, .text = file, .spelling = #spelled},
#define INTERNAL(name, file) \
    {#name, NAME_SOURCE, .text = file, .spelling = #name, .is_internal = true},
#define REFUSED(name, remedy) {#name, NAME_REFUSED, .text = remedy},

#define ATOMIC(name, needed) \
    {"impel_atomic_" #name, NAME_SOURCE, operator_atomics_cl, "impel_atomic_" #name, \
     .features = needed},
#define ATOMICS(T, needed) \
    ATOMIC(add_##T, needed) ATOMIC(min_##T, needed) ATOMIC(max_##T, needed) \
    ATOMIC(and_##T, needed) ATOMIC(or_##T, needed) ATOMIC(xor_##T, needed) \
    ATOMIC(exchange_##T, needed) ATOMIC(cas_##T, needed)

#define SIGNED_LIMITS(T) AS_ON_THE_HOST(T##_MIN) AS_ON_THE_HOST(T##_MAX)
#define INTEGERS(bits) \
    TYPE(int##bits##_t, i##bits) TYPE(uint##bits##_t, u##bits) \
    TYPE(int_least##bits##_t, i##bits) TYPE(uint_least##bits##_t, u##bits) \
    SIGNED_LIMITS(INT##bits) AS_ON_THE_HOST(UINT##bits##_MAX) \
    SIGNED_LIMITS(INT_LEAST##bits) AS_ON_THE_HOST(UINT_LEAST##bits##_MAX) \
    AS_WIDE_AS_ON_THE_HOST(int_fast##bits##_t, "i") \
    AS_WIDE_AS_ON_THE_HOST(uint_fast##bits##_t, "u") \
    SIGNED_LIMITS(INT_FAST##bits) AS_ON_THE_HOST(UINT_FAST##bits##_MAX)
#define AS_WIDE_AS_ON_THE_HOST(T, sign) \
    WORD(NAME_TYPE, #T, sizeof(T) == 1 ? sign "8" : sizeof(T) == 4 ? sign "32" : sign "64")
#define FLOAT_LIMITS(F) \
    AS_ON_THE_HOST(F##_MAX) AS_ON_THE_HOST(F##_MIN) AS_ON_THE_HOST(F##_TRUE_MIN) \
    AS_ON_THE_HOST(F##_EPSILON) AS_ON_THE_HOST(F##_DIG) AS_ON_THE_HOST(F##_MANT_DIG) \
    AS_ON_THE_HOST(F##_MIN_EXP) AS_ON_THE_HOST(F##_MAX_EXP) AS_ON_THE_HOST(F##_MIN_10_EXP) \
    AS_ON_THE_HOST(F##_MAX_10_EXP)

// A function of <math.h> is three rows: for double, for float, and the choice between those.
#define MATH(context, name, shape) MATH_##shape(name)
#define MATH_ONE(name) MATH_ONE_AS(name, native_##name)
#define MATH_LOG MATH_ONE
#define MATH_NEARBYINT(name) MATH_ONE_AS(name, native_rint) // OpenCL C lacks it
#define MATH_ONE_AS(name, native) \
    FUNCTION(double, name, (double x), { return native(x); }) \
    FUNCTION(float, name##f, (float x), { return IMPEL_MATH32(native)(x); }) \
    MACRO(std::name, (x), BY_TYPES_1(name##f, name, x))
#define MATH_TWO(name) \
    FUNCTION(double, name, (double x, double y), { return native_##name(x, y); }) \
    FUNCTION(float, name##f, (float x, float y), { return IMPEL_MATH32(native_##name)(x, y); }) \
    MACRO(std::name, (x, y), BY_TYPES_2(name##f, name, x, y))
#define MATH_THREE(name) \
    FUNCTION(double, name, (double x, double y, double z), { return native_##name(x, y, z); }) \
    FUNCTION(float, name##f, (float x, float y, float z), { \
        return IMPEL_MATH32(native_##name)(x, y, z); \
    }) \
    MACRO(std::name, (x, y, z), BY_TYPES_3(name##f, name, x, y, z))
#define MATH_SCALE(name) MATH_SCALE_BY(name, int, n)
#define MATH_LONG_SCALE(name) \
    MATH_SCALE_BY(name, long, (int)(n < -9999 ? -9999 : n > 9999 ? 9999 : n))
#define MATH_SCALE_BY(name, N, exponent) \
    FUNCTION(double, name, (double x, N n), { return native_ldexp(x, exponent); }) \
    FUNCTION(float, name##f, (float x, N n), { return IMPEL_MATH32(native_ldexp)(x, exponent); }) \
    MACRO(std::name, (x, n), BY_FIRST_TYPE(name##f, name, x, n))
// The list below has the rows of these.
#define MATH_INTEGER(name)
#define MATH_FREXP(name)
#define MATH_MODF(name)
#define MATH_REMQUO(name)

#define ROUND_TO_LONG(name, rounding) \
    FUNCTION(long, name, (double x), { return (long)rounding(x); }) \
    FUNCTION(long, name##f, (float x), { return (long)rounding##f(x); })

// Devices disagree on these arguments, so the host's answers are spelled out.
#define EXPONENT(name, F, native) \
    FUNCTION(int, name, (F x), { \
        return x == 0 ? (FP_ILOGB0) : x != x ? (FP_ILOGBNAN) : native(x); \
    })

// The answers of the "C" locale. For yes, each gives the same bit as glibc does.
#define CHARACTER_CLASS(name, bit, ...) \
    FUNCTION(int, name, (int c), { return (__VA_ARGS__) ? bit : 0; })

#define BIT_COUNT(name, narrow, wide) \
    FUNCTION(int, __builtin_##name, (unsigned x), { return (int)(narrow); }) \
    FUNCTION(int, __builtin_##name##l, (unsigned long x), { return (int)(wide); }) \
    ALIAS(__builtin_##name##ll, __builtin_##name##l)

#define BYTE_SWAP(bits) \
    ALIAS(__builtin_bswap##bits, impel_byte_swap_u##bits) \
    ALIAS(__bswap_##bits, impel_byte_swap_u##bits) ALIAS(bswap_##bits, impel_byte_swap_u##bits) \
    ALIAS(htobe##bits, impel_byte_swap_u##bits) ALIAS(be##bits##toh, impel_byte_swap_u##bits) \
    ALIAS(htole##bits, __uint##bits##_identity) ALIAS(le##bits##toh, __uint##bits##_identity) \
    FUNCTION(uint##bits##_t, __uint##bits##_identity, (uint##bits##_t x), { return x; })

#define NO_WIDE_INTEGERS "Devices have no 128-bit integers; see impel_mul_high_u64."
#define NO_TYPE_TRICKS "Not every device's language has it; write out the type."

const dialect_name dialect_names[] = {
    // The language.
    KEYWORD(break) KEYWORD(case) KEYWORD(continue) KEYWORD(default) KEYWORD(do) KEYWORD(else)
    KEYWORD(enum) KEYWORD(false) KEYWORD(for) KEYWORD(goto) KEYWORD(if) KEYWORD(return)
    KEYWORD(sizeof) KEYWORD(struct) KEYWORD(switch) KEYWORD(true) KEYWORD(union) KEYWORD(while)
    TYPE_WORD(bool) TYPE_WORD(float) TYPE_WORD(int) TYPE_WORD(long) TYPE_WORD(short)
    TYPE_WORD(signed) TYPE_WORD(unsigned) TYPE_WORD(void)
    WORD(NAME_TYPE_WORD, "_Bool", "bool")
    {"double", NAME_TYPE_WORD, .spelling = "double", .features = IMPEL_FEATURE_F64},
    {"char", NAME_TYPE_WORD, language_cl, .spelling = "PLAIN_CHAR"},
    {"auto", NAME_TYPE_WORD, language_cl, .spelling = "DEDUCED_TYPE"},
    WORD(NAME_QUALIFIER, "const", "const")
    WORD(NAME_QUALIFIER, "volatile", "volatile")
    WORD(NAME_QUALIFIER, "typedef", "typedef")
    WORD(NAME_QUALIFIER, "extern", "extern")
    WORD(NAME_QUALIFIER, "IMPEL_GLOBAL", "IMPEL_GLOBAL")
    {"IMPEL_IN_GROUP", NAME_QUALIFIER, language_cl, .spelling = "IN_GROUP"},
    IGNORED(inline) IGNORED(register) IGNORED(restrict) IGNORED(__restrict) IGNORED(__restrict__)
    IGNORED(__extension__)
    CONSTANT(NULL, 0) CONSTANT(__null, 0) CONSTANT(nullptr, 0)
    CONSTANT(and, &&) CONSTANT(or, ||) CONSTANT(not, !)
    MACRO(_Alignof, (T), native___alignof__(T))
    ALIAS(alignof, _Alignof)
    MACRO(offsetof, (T, member), ((size_t)OFFSET_OF(T, member)))
    ALIAS(__builtin_offsetof, offsetof)
    MACRO(__builtin_expect, (x, likely), (x))
    MACRO(__builtin_unreachable, (), ((void)0))
    SOURCE(_Static_assert, language_cl, STATIC_ASSERT)
    ALIAS(static_assert, _Static_assert)

    // Words whose meaning depends on their neighbours. The reader looks these up by both words.
    WORD(NAME_TYPE_WORD, "signed char", "char") // and unsigned
    WORD(NAME_TYPE_WORD, "long long", "")       // one `long` is as wide on every device
    WORD(NAME_QUALIFIER, "static const", "")    // OpenCL C has no static variables in functions
    WORD(NAME_QUALIFIER, "auto int", "")        // C's storage class
    {"long double", NAME_REFUSED, "Devices have nothing wider than double.", .spelling = ""},
    {"static", NAME_REFUSED, "A static variable must be const; for state, capture a buffer.",
     .spelling = "static"},

    // <stdint.h>, <stddef.h>, <limits.h> and <float.h>.
    INTEGERS(8) INTEGERS(16) INTEGERS(32) INTEGERS(64)
    TYPE(size_t, u64) TYPE(ptrdiff_t, i64) TYPE(intptr_t, i64) TYPE(uintptr_t, u64)
    TYPE(intmax_t, i64) TYPE(uintmax_t, u64)
    SIGNED_LIMITS(SCHAR) SIGNED_LIMITS(CHAR) SIGNED_LIMITS(SHRT) SIGNED_LIMITS(INT)
    SIGNED_LIMITS(LONG) SIGNED_LIMITS(LLONG) SIGNED_LIMITS(PTRDIFF) SIGNED_LIMITS(INTPTR)
    SIGNED_LIMITS(INTMAX) AS_ON_THE_HOST(CHAR_BIT) AS_ON_THE_HOST(UCHAR_MAX)
    AS_ON_THE_HOST(USHRT_MAX) AS_ON_THE_HOST(UINT_MAX) AS_ON_THE_HOST(ULONG_MAX)
    AS_ON_THE_HOST(ULLONG_MAX) AS_ON_THE_HOST(SIZE_MAX) AS_ON_THE_HOST(UINTPTR_MAX)
    AS_ON_THE_HOST(UINTMAX_MAX)
    MACRO(INT8_C, (digits), digits) MACRO(UINT8_C, (digits), digits)
    MACRO(INT16_C, (digits), digits) MACRO(UINT16_C, (digits), digits)
    MACRO(INT32_C, (digits), digits) MACRO(UINT32_C, (digits), (digits + 0U))
    MACRO(INT64_C, (digits), (digits + 0L)) MACRO(UINT64_C, (digits), (digits + 0UL))
    MACRO(INTMAX_C, (digits), (digits + 0L)) MACRO(UINTMAX_C, (digits), (digits + 0UL))
    FLOAT_LIMITS(FLT) FLOAT_LIMITS(DBL) AS_ON_THE_HOST(FLT_RADIX)

    // <math.h>: constants.
    AS_ON_THE_HOST(M_E) AS_ON_THE_HOST(M_LOG2E) AS_ON_THE_HOST(M_LOG10E) AS_ON_THE_HOST(M_LN2)
    AS_ON_THE_HOST(M_LN10) AS_ON_THE_HOST(M_PI) AS_ON_THE_HOST(M_PI_2) AS_ON_THE_HOST(M_PI_4)
    AS_ON_THE_HOST(M_1_PI) AS_ON_THE_HOST(M_2_PI) AS_ON_THE_HOST(M_2_SQRTPI)
    AS_ON_THE_HOST(M_SQRT2) AS_ON_THE_HOST(M_SQRT1_2)
    AS_ON_THE_HOST(FP_NAN) AS_ON_THE_HOST(FP_INFINITE) AS_ON_THE_HOST(FP_ZERO)
    AS_ON_THE_HOST(FP_SUBNORMAL) AS_ON_THE_HOST(FP_NORMAL) AS_ON_THE_HOST(FP_ILOGB0)
    AS_ON_THE_HOST(FP_ILOGBNAN)
    INTERNAL(float_of, classes_cl)
    CONSTANT(INFINITY, float_of(0x7f800000U)) CONSTANT(NAN, float_of(0x7fc00000U))
    CONSTANT(HUGE_VALF, INFINITY) CONSTANT(HUGE_VAL, ((double)INFINITY))
    MACRO(__builtin_inff, (), INFINITY) MACRO(__builtin_huge_valf, (), INFINITY)
    MACRO(__builtin_inf, (), HUGE_VAL) MACRO(__builtin_huge_val, (), HUGE_VAL)
    MACRO(nanf, (tag), NAN) MACRO(nan, (tag), ((double)NAN))

    // <math.h>: tests.
    INTERNAL(CLASSIFY, classes_cl)
    MACRO(isnan, (x), CLASSIFY(is_nan, x))
    MACRO(isfinite, (x), CLASSIFY(is_finite, x))
    MACRO(isnormal, (x), CLASSIFY(is_normal, x))
    MACRO(signbit, (x), CLASSIFY(is_negative, x))
    MACRO(isinf, (x), CLASSIFY(sign_of_infinity, x)) // as glibc's, -1 for minus infinity
    MACRO(std::isinf, (x), (CLASSIFY(sign_of_infinity, x) != 0))
    MACRO(fpclassify, (x),
          __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x))
    MACRO(__builtin_fpclassify, (if_nan, if_infinite, if_normal, if_subnormal, if_zero, x),
          one_of_five(CLASSIFY(class_of, x), if_nan, if_infinite, if_normal, if_subnormal, if_zero))
    ALIAS(__builtin_isinf_sign, isinf) ALIAS(__builtin_isinf, std::isinf)
    ALIAS(__builtin_signbitf, signbit) ALIAS(__builtin_signbitl, signbit)
    MACRO(isgreater, (x, y), ((x) > (y))) MACRO(isgreaterequal, (x, y), ((x) >= (y)))
    MACRO(isless, (x, y), ((x) < (y))) MACRO(islessequal, (x, y), ((x) <= (y)))
    SOURCE(islessgreater, classes_cl, is_less_or_greater)
    MACRO(isunordered, (x, y), (isnan(x) | isnan(y)))

    // <math.h>: functions. Those that store through a pointer are macros, since in OpenCL C no one
    // function takes a pointer both to a variable and into a buffer.
    INTERNAL(BY_TYPES_1, overloads_cl) INTERNAL(BY_TYPES_2, overloads_cl)
    INTERNAL(BY_TYPES_3, overloads_cl) INTERNAL(BY_FIRST_TYPE, overloads_cl)
    INTERNAL(REAL_TYPE, overloads_cl) INTERNAL(ANY_MODF, overloads_cl)
    INTERNAL(remquo32, remquo_cl) INTERNAL(remquo64, remquo_cl)
    IMPEL__OVERLOADED_MATH(MATH, ~)
    MACRO(frexp, (x, exponent), native_frexp((double)(x), exponent))
    MACRO(frexpf, (x, exponent), IMPEL_MATH32(native_frexp)((float)(x), exponent))
    MACRO(std::frexp, (x, exponent), ((REAL_TYPE(IS_FLOAT(x)))frexp(x, exponent)))
    MACRO(modf, (x, whole), native_modf((double)(x), whole))
    MACRO(modff, (x, whole), IMPEL_MATH32(native_modf)((float)(x), whole))
    MACRO(std::modf, (x, whole), ANY_MODF(x, whole))
    MACRO(remquo, (x, y, quotient), remquo64((double)(x), (double)(y), quotient))
    MACRO(remquof, (x, y, quotient), remquo32((float)(x), (float)(y), quotient))
    MACRO(std::remquo, (x, y, quotient),
          ((REAL_TYPE(IS_FLOAT(x) && IS_FLOAT(y)))remquo(x, y, quotient)))
    EXPONENT(ilogb, double, native_ilogb) EXPONENT(ilogbf, float, IMPEL_MATH32(native_ilogb))
    ROUND_TO_LONG(lrint, rint) ROUND_TO_LONG(llrint, rint)
    ROUND_TO_LONG(lround, round) ROUND_TO_LONG(llround, round)

    // <stdlib.h>, and C++'s <algorithm>.
    FUNCTION(int, abs, (int x), { return x < 0 ? (int)(0U - (unsigned)x) : x; })
    FUNCTION(long, labs, (long x), { return x < 0 ? (long)(0UL - (unsigned long)x) : x; })
    ALIAS(llabs, labs)
    SOURCE(std::abs, overloads_cl, any_abs)
    SOURCE(std::min, overloads_cl, any_min)
    SOURCE(std::max, overloads_cl, any_max)
    MACRO(std::clamp, (x, low, high), std::min(std::max(x, low), high))

    // <string.h>, <stdio.h> and <assert.h>.
    INTERNAL(COPY_BYTES, language_cl)
    INTERNAL(SET_BYTES, language_cl)
    MACRO(memcpy, (to, from, bytes), COPY_BYTES(to, from, bytes))
    MACRO(memset, (to, value, bytes), SET_BYTES(to, value, bytes))
    SOURCE(printf, language_cl, PRINT_FORMATTED)
    MACRO(assert, (holds), ((void)(holds)))

    // <ctype.h>.
    CHARACTER_CLASS(isupper, 0x100, c >= 'A' && c <= 'Z')
    CHARACTER_CLASS(islower, 0x200, c >= 'a' && c <= 'z')
    CHARACTER_CLASS(isalpha, 0x400, isupper(c) || islower(c))
    CHARACTER_CLASS(isdigit, 0x800, c >= '0' && c <= '9')
    CHARACTER_CLASS(isxdigit, 0x1000, isdigit(c) || ((c | 32) >= 'a' && (c | 32) <= 'f'))
    CHARACTER_CLASS(isspace, 0x2000, c == ' ' || (c >= '\t' && c <= '\r'))
    CHARACTER_CLASS(isprint, 0x4000, c >= ' ' && c <= '~')
    CHARACTER_CLASS(isgraph, 0x8000, c > ' ' && c <= '~')
    CHARACTER_CLASS(isblank, 1, c == ' ' || c == '\t')
    CHARACTER_CLASS(iscntrl, 2, (c >= 0 && c < ' ') || c == 127)
    CHARACTER_CLASS(ispunct, 4, isgraph(c) && !isalnum(c))
    CHARACTER_CLASS(isalnum, 8, isalpha(c) || isdigit(c))
    MACRO(std::isdigit, (c), (isdigit(c) ? 1 : 0)) // C++ compilers do not call glibc for it
    FUNCTION(int, tolower, (int c), { return isupper(c) ? c + 32 : c < -1 ? c + 256 : c; })
    FUNCTION(int, toupper, (int c), { return islower(c) ? c - 32 : c < -1 ? c + 256 : c; })

    // Bits, and the byte orders of a little-endian machine.
    INTERNAL(ctz32, bits_cl)
    INTERNAL(ctz64, bits_cl)
    BIT_COUNT(popcount, impel_popcount32(x), popcount64(x))
    BIT_COUNT(parity, impel_popcount32(x) & 1, popcount64(x) & 1)
    BIT_COUNT(clz, impel_clz32(x), clz64(x))
    BIT_COUNT(ctz, ctz32(x), ctz64(x))
    BIT_COUNT(ffs, x ? ctz32(x) + 1 : 0, x ? ctz64(x) + 1 : 0)
    BYTE_SWAP(16) BYTE_SWAP(32) BYTE_SWAP(64)
    ALIAS(htons, impel_byte_swap_u16) ALIAS(ntohs, impel_byte_swap_u16)
    ALIAS(htonl, impel_byte_swap_u32) ALIAS(ntohl, impel_byte_swap_u32)

    // Impel's own.
    IMPEL__FUNCTIONS(FUNCTION)
    SOURCE(impel_mul_high_u64, bits_cl, impel_mul_high64)
    ATOMICS(i32, 0) ATOMICS(u32, 0) ATOMIC(add_f32, 0)
    ATOMICS(i64, IMPEL_FEATURE_ATOMICS_64) ATOMICS(u64, IMPEL_FEATURE_ATOMICS_64)
    ATOMIC(add_f64, IMPEL_FEATURE_ATOMICS_64 | IMPEL_FEATURE_F64)

    // Any name that is not listed is refused. These get a better reason.
    REFUSED(__int128, NO_WIDE_INTEGERS) REFUSED(__int128_t, NO_WIDE_INTEGERS)
    REFUSED(__uint128_t, NO_WIDE_INTEGERS)
    REFUSED(_Generic, NO_TYPE_TRICKS) REFUSED(__typeof__, NO_TYPE_TRICKS)
    REFUSED(_Complex, "Devices have no complex numbers; use a struct of two floats.")
};
// clang-format on

const uint32_t dialect_name_count = COUNT_OF(dialect_names);

static const dialect_name *find_after(const char *prefix, const char *name, size_t length)
{
    const size_t skipped = strlen(prefix);
    const char first = *(skipped ? prefix : name);
    for (const dialect_name *row = dialect_names; row < dialect_names + dialect_name_count; row++) {
        if (row->name[0] == first && strncmp(row->name, prefix, skipped) == 0 &&
            token_is(name, length, row->name + skipped))
            return row;
    }
    return NULL;
}

const dialect_name *name_find(const char *name, size_t length)
{
    // As in gcc and clang, a function of the C library has a second name with this before it.
    static const char builtin[] = "__builtin_";
    const size_t skipped = strlen(builtin);
    const dialect_name *row = find_after("", name, length);
    if (row || length <= skipped || memcmp(name, builtin, skipped) != 0)
        return row;
    row = find_after("", name + skipped, length - skipped);
    return row && name_is_called(row) ? row : NULL;
}

const dialect_name *name_find_overloaded(const char *name, size_t length)
{
    const dialect_name *const row = find_after("std::", name, length);
    return row ? row : name_find(name, length);
}

bool name_is_overloaded(const char *name, size_t length, uint64_t language)
{
#define NAME_OF_BIT(context, name, shape) #name,
    static const char *const bits[] = {IMPEL__OVERLOADED_MATH(NAME_OF_BIT, ~)};
    if (!(language & IMPEL__LANGUAGE_CPP))
        return false;
    for (uint32_t bit = 0; bit < COUNT_OF(bits); bit++) {
        if (token_is(name, length, bits[bit]))
            return language >> bit & 1;
    }
    // A plain `min` is no part of C's library, and may well be the program's own.
    return find_after("", name, length) != NULL;
}

bool name_is_called(const dialect_name *name)
{
    return name->kind == NAME_ALIAS || name->kind == NAME_FUNCTION || name->kind == NAME_MACRO ||
           name->kind == NAME_SOURCE;
}
