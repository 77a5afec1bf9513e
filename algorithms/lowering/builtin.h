// Built-in operators on any element type. `name` is the operator's parameter, for error messages.
#ifndef ALGORITHMS_LOWERING_BUILTIN_H
#define ALGORITHMS_LOWERING_BUILTIN_H

#include "algorithms/lowering/lowering.h"

// `a` and `b` have one type. A unary operator ignores `b`.
expr builtin_apply(lowering *job, const char *name, impel_builtin builtin, expr a, expr b);

#endif
