// Block loops for the built-in operators and conversions. They come from the same macros as those
// of a user's operator. Each function gives a set for each level.
#ifndef BACKENDS_CPU_NUMBERS_H
#define BACKENDS_CPU_NUMBERS_H

#include "backends/cpu/base.h"

// NULL if `builtin` has no meaning for `kind`.
const impel_loops *cpu_builtin_loops(impel_builtin builtin, impel_kind kind);

// `builtin` is LESS or GREATER. Its loops for floats that are no NaNs, or NULL for another `kind`.
const impel_loops *cpu_loops_without_nans(impel_builtin builtin, impel_kind kind);

const impel_loops *cpu_cast_loops(impel_kind from, impel_kind to);

// Define impel__loops_NAME from an expression in `a`, or in `a` and `b`.
#define CPU_UNARY(name, R, T, ...)                                           \
    IMPEL__INLINE R impel__body_##name(int nothing IMPEL__MAYBE_UNUSED, T a) \
    {                                                                        \
        return (R)(__VA_ARGS__);                                             \
    }                                                                        \
    IMPEL__LOOPS(IMPEL__LOOPS_MAP, IMPEL__SET_MAP, name, R, 1, (T, a), ~)
#define CPU_BINARY(form, name, R, T, ...)                                         \
    IMPEL__INLINE R impel__body_##name(int nothing IMPEL__MAYBE_UNUSED, T a, T b) \
    {                                                                             \
        return (R)(__VA_ARGS__);                                                  \
    }                                                                             \
    IMPEL__LOOPS(IMPEL__LOOPS_##form, IMPEL__SET_##form, name, R, 2, (T, a), (T, b), ~)

#endif
