// Applies built-in operators, such as IMPEL_PLUS, to elements of any type, including structs.
#ifndef ALGORITHMS_LOWERING_BUILTIN_H
#define ALGORITHMS_LOWERING_BUILTIN_H

#include "algorithms/lowering/lowering.h"

// `a` and `b` must have the same type. A unary operator ignores `b`. `name` is the name of the
// operator's parameter, for error messages.
expr builtin_apply(lowering *job, const char *name, impel_builtin builtin, expr a, expr b);

#endif
