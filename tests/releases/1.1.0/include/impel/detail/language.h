// Notes what an operator's text means to the compiler that builds it for the CPU, so that a device
// can give it the same meaning. Nothing here is for direct use.
#ifndef IMPEL_DETAIL_LANGUAGE_H
#define IMPEL_DETAIL_LANGUAGE_H

#include "preprocessor.h"
#include <stdint.h>

// clang-format off

// The functions that C++ also defines for float, each with the shape of its parameters. Whether a
// plain `sqrt(x)` finds that form depends on the file's includes and `using` lines, so each name has
// a bit in the language. Compiled programs hold those bits: add names at the end only.
#define IMPEL__OVERLOADED_MATH(m, context) \
    m(context, abs, INTEGER) m(context, acos, ONE) m(context, acosh, ONE) m(context, asin, ONE) \
    m(context, asinh, ONE) m(context, atan, ONE) m(context, atan2, TWO) m(context, atanh, ONE) \
    m(context, cbrt, ONE) m(context, ceil, ONE) m(context, copysign, TWO) m(context, cos, ONE) \
    m(context, cosh, ONE) m(context, erf, ONE) m(context, erfc, ONE) m(context, exp, ONE) \
    m(context, exp2, ONE) m(context, expm1, ONE) m(context, fabs, ONE) m(context, fdim, TWO) \
    m(context, floor, ONE) m(context, fma, THREE) m(context, fmax, TWO) m(context, fmin, TWO) \
    m(context, fmod, TWO) m(context, frexp, FREXP) m(context, hypot, TWO) \
    m(context, ldexp, SCALE) m(context, lgamma, ONE) m(context, log, LOG) m(context, log10, ONE) \
    m(context, log1p, ONE) m(context, log2, ONE) m(context, logb, ONE) m(context, modf, MODF) \
    m(context, nearbyint, NEARBYINT) m(context, nextafter, TWO) m(context, pow, TWO) \
    m(context, remainder, TWO) m(context, remquo, REMQUO) m(context, rint, ONE) \
    m(context, round, ONE) m(context, scalbln, LONG_SCALE) m(context, scalbn, SCALE) \
    m(context, sin, ONE) m(context, sinh, ONE) m(context, sqrt, ONE) m(context, tan, ONE) \
    m(context, tanh, ONE) m(context, tgamma, ONE) m(context, trunc, ONE)

#define IMPEL__NUMBER_THE_BIT(context, name, shape) impel__bit_of_##name,
enum { IMPEL__OVERLOADED_MATH(IMPEL__NUMBER_THE_BIT, ~) IMPEL__OVERLOADED_COUNT };
IMPEL__STATIC_ASSERT(IMPEL__OVERLOADED_COUNT <= 60, "the top four bits have other uses");

// The other bits of a language.
#define IMPEL__LANGUAGE_CPP (UINT64_C(1) << 63)
#define IMPEL__LANGUAGE_UNSIGNED_CHAR (UINT64_C(1) << 62)
#define IMPEL__LANGUAGE_FLOAT_CONSTANTS (UINT64_C(1) << 61) // gcc's -fsingle-precision-constant
#define IMPEL__LANGUAGE_UNRECORDED (UINT64_C(1) << 60)      // of a program built with Impel 1.0

#define IMPEL__LANGUAGE_C \
    (((char)-1 > 0 ? IMPEL__LANGUAGE_UNSIGNED_CHAR : 0) | \
     (sizeof(0.5) == sizeof(float) ? IMPEL__LANGUAGE_FLOAT_CONSTANTS : 0))

// IMPEL__FIND_LANGUAGE(owner) stands before a definition, and IMPEL__LANGUAGE_OF(owner) is then a
// constant: the language at that place in the file.
#ifndef __cplusplus
#define IMPEL__FIND_LANGUAGE(owner)
#define IMPEL__LANGUAGE_OF(owner) IMPEL__LANGUAGE_C
#else
extern "C++" {
namespace impel_detail {
long wide_if_float(float);
template <class Other> char wide_if_float(Other);
} // namespace impel_detail
}

// Each call has a dependent argument, so a name that the file never declared is no error. The empty
// macro keeps a user's macro of that name from expanding.
#define IMPEL__NOT_A_MACRO
#define IMPEL__TRY_ONE(name) name IMPEL__NOT_A_MACRO (impel__x)
#define IMPEL__TRY_TWO(name) name IMPEL__NOT_A_MACRO (impel__x, impel__x)
#define IMPEL__TRY_THREE(name) name IMPEL__NOT_A_MACRO (impel__x, impel__x, impel__x)
#define IMPEL__TRY_SCALE(name) name IMPEL__NOT_A_MACRO (impel__x, 1)
#define IMPEL__TRY_FREXP(name) name IMPEL__NOT_A_MACRO (impel__x, nullptr)
#define IMPEL__TRY_MODF(name) name IMPEL__NOT_A_MACRO (impel__x, &impel__x)
#define IMPEL__TRY_REMQUO(name) name IMPEL__NOT_A_MACRO (impel__x, impel__x, nullptr)
#define IMPEL__TRY_INTEGER IMPEL__TRY_ONE
#define IMPEL__TRY_NEARBYINT IMPEL__TRY_ONE
#define IMPEL__TRY_LONG_SCALE IMPEL__TRY_SCALE
// Programs often have a namespace `log`, and calling that would be an error. So `logb` answers,
// which is overloaded when all the names are. After a lone `using std::log`, a device computes in
// double what the CPU computes in float.
#define IMPEL__TRY_LOG(name) logb IMPEL__NOT_A_MACRO (impel__x)

#define IMPEL__TRY_OVERLOAD(owner, name, shape) \
    template <class impel__T> static auto impel__##name(impel__T impel__x) \
        -> decltype(::impel_detail::wide_if_float(IMPEL__TRY_##shape(name))); \
    static char impel__##name(...);
#define IMPEL__OVERLOAD_BIT(finder, name, shape) \
    | uint64_t{sizeof(finder::impel__##name(0.0F)) > 1} << impel__bit_of_##name

// Where `abs` has no overloads, clang would warn of trying it on a float.
#ifdef __clang__
#define IMPEL__BEGIN_TRYING \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wabsolute-value\"")
#define IMPEL__END_TRYING _Pragma("clang diagnostic pop")
#else
#define IMPEL__BEGIN_TRYING
#define IMPEL__END_TRYING
#endif

#define IMPEL__FIND_LANGUAGE(owner) \
    IMPEL__BEGIN_TRYING \
    extern "C++" { \
    struct impel__overloads_##owner { IMPEL__OVERLOADED_MATH(IMPEL__TRY_OVERLOAD, ~) }; \
    } \
    IMPEL__END_TRYING
#define IMPEL__LANGUAGE_OF(owner) \
    (IMPEL__LANGUAGE_C | IMPEL__LANGUAGE_CPP \
     IMPEL__OVERLOADED_MATH(IMPEL__OVERLOAD_BIT, impel__overloads_##owner))
#endif
// clang-format on

#endif
