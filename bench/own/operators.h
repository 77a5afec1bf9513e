// A user's equals of some built-in operators, once from each C compiler.
#ifndef BENCH_OWN_OPERATORS_H
#define BENCH_OWN_OPERATORS_H

#include <impel/impel.h>

typedef struct user_operators {
    const impel_op *negate, *add, *add_floats, *is_not_zero;
} user_operators;

// The address of one is null if its compiler is not installed.
IMPEL_BEGIN_DECLARATIONS
extern const user_operators built_by_gcc __attribute__((weak));
extern const user_operators built_by_clang __attribute__((weak));
IMPEL_END_DECLARATIONS

#endif
