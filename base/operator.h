// Canonical operators: checked once, copied out of the user's program, and shared by content.
#ifndef BASE_OPERATOR_H
#define BASE_OPERATOR_H

#include <impel/operator.h>

typedef struct canonical_op {
    // With canonical types, no loops, and only the definitions that the body reaches, each after
    // those that it names.
    impel_op_definition definition;
    const impel_definition *definitions;
    uint64_t hash; // the same in every process
    bool iterates; // whether the body, or a helper's, has a `for` or a `while`
} canonical_op;

// Cheap after the first time. A view keeps the user's definition, which has the loops.
impel_status op_canonical(const impel_op_definition *definition, const canonical_op **canonical);

#endif
