// Finds an operator's use of a field that an adopted struct only carries along. A device takes such
// a field for unsigned integers and the host does not, so the two would compute different things.
#ifndef DIALECT_CARRIED_H
#define DIALECT_CARRIED_H

#include "base/operator.h"
#include "dialect/lexeme.h"

// The first such use in `text`, which is one of the operator's texts, or else an empty lexeme. A
// plain copy between two fields of one name, as in `a.owner = b.owner`, is allowed.
lexeme carried_field_used(const canonical_op *op, const char *text);

#endif
