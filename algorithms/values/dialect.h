// Refuses, on every backend, an operator that names what only the host's compiler can see.
#ifndef ALGORITHMS_VALUES_DIALECT_H
#define ALGORITHMS_VALUES_DIALECT_H

#include "base/operator.h"

// For an operator that a C compiler has accepted.
impel_status dialect_check(const canonical_op *op);

#endif
