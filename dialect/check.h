// Refuses, on every backend, an operator that names what only the host's compiler can see.
#ifndef DIALECT_CHECK_H
#define DIALECT_CHECK_H

#include "base/operator.h"

// For an operator that a C compiler has accepted.
impel_status dialect_check(const canonical_op *op);

#endif
