// Refuses, on every backend, an operator that names what is not in the dialect.
#ifndef DIALECT_CHECK_H
#define DIALECT_CHECK_H

#include "base/operator.h"

// Cheap once the operator has passed.
impel_status dialect_check(const canonical_op *op);

#endif
