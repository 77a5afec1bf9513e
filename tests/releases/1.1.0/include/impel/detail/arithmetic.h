// Keeps the program's compiler flags from changing an operator's arithmetic, which must round on
// the CPU as it does on a device. Nothing here is for direct use.
#ifndef IMPEL_DETAIL_ARITHMETIC_H
#define IMPEL_DETAIL_ARITHMETIC_H

#include <stdbool.h>

// clang-format off

// gcc takes IMPEL__EXACT_OPTIONS in a function's attribute, and clang takes IMPEL__EXACT at the
// start of its body. Both forbid fused multiply-adds, and undo -ffast-math and its parts.
#ifdef __clang__
// clang has the first pragma for few targets. Its pass for a GPU defines the host's macros too.
#if defined(__x86_64__) && !defined(__AMDGPU__) && !defined(__NVPTX__) && !defined(__SPIR__)
#define IMPEL__EXACT _Pragma("float_control(precise, on)") _Pragma("clang fp contract(off)")
#else
#define IMPEL__EXACT _Pragma("clang fp contract(off)")
#endif
#else
#define IMPEL__EXACT
#if defined(__GCC_IEC_559) && __GCC_IEC_559 == 0
#define IMPEL__EXACT_OPTIONS \
    "fp-contract=off", "no-unsafe-math-optimizations", "no-associative-math", \
    "no-reciprocal-math", "no-finite-math-only", "signed-zeros", "no-trapping-math"
#else
#define IMPEL__EXACT_OPTIONS "fp-contract=off"
#endif
#endif

// Under -ffp-contract=fast, clang fuses in spite of the pragma, and no macro tells of that flag. So
// the loops of level 0 are built without the instruction, and at start-up they replace the others
// if a trial shows that the compiler does fuse.
#if defined(__clang__) && defined(__x86_64__) && (defined(__FMA__) || defined(__FMA4__))
#define IMPEL__CANNOT_FUSE __attribute__((target("no-fma,no-fma4")))
#define IMPEL__LOOPS_QUALIFIER
#define IMPEL__AVOID_FUSING(name) \
    __attribute__((constructor(101))) static void impel__avoid_fusing_##name(void) \
    { \
        if (impel__compiler_fuses()) \
            impel__loops_##name[1] = impel__loops_##name[0]; \
    }

static inline bool impel__compiler_fuses(void)
{
    IMPEL__EXACT
    // The square has a last bit that only a fused operation keeps.
    const volatile float factor = 1.0F + 1.0F / 4096;
    const volatile float rounded = factor * factor;
    return factor * factor - rounded > 0;
}
#else
#define IMPEL__CANNOT_FUSE
#define IMPEL__LOOPS_QUALIFIER const
#define IMPEL__AVOID_FUSING(name)
#endif

// What cannot be undone gets a warning at each operator. It is a message, so that -Werror does not
// turn it into an error. Under -ffast-math, C++ has isnan and its like in inline functions outside
// the operator, and clang applies the flags to calls of math functions whatever the pragmas say.
// The other values of __FLT_EVAL_METHOD__ here come from -mfpmath=387, and from some versions of
// clang under -funsafe-math-optimizations.
#if !defined(IMPEL_ALLOW_FAST_MATH) && \
    (((defined(__FAST_MATH__) || __FINITE_MATH_ONLY__) && \
      (defined(__cplusplus) || defined(__clang__))) || \
     __FLT_EVAL_METHOD__ == 2 || __FLT_EVAL_METHOD__ < 0)
#define IMPEL__WARN_OF_FLAGS \
    _Pragma("message \"warning: with this file's floating-point flags, such as -ffast-math, this Impel operator may give other results on the CPU than on a device. Define IMPEL_ALLOW_FAST_MATH to accept that.\"")
#else
#define IMPEL__WARN_OF_FLAGS
#endif
// clang-format on

#endif
