// Canonical operators: checked once, copied out of the user's program, and shared by content.
#ifndef BASE_OPERATOR_H
#define BASE_OPERATOR_H

#include <impel/operator.h>

typedef struct canonical_op {
    // With canonical types, no loops, and only the definitions that the body reaches, each after
    // those that it names.
    impel_op_definition definition;
    const impel_definition *definitions;
    uint64_t hash;           // the same in every process
    bool iterates;           // whether the body, or a helper's, has a `for` or a `while`
    _Atomic bool is_checked; // by dialect/check.h
} canonical_op;

// Cheap after the first time. A view keeps the user's definition, which has the loops.
impel_status op_canonical(const impel_op_definition *definition, const canonical_op **canonical);

static inline bool op_captures_buffer(const impel_op_definition *op)
{
    for (uint32_t i = 0; i < op->parameter_count; i++)
        if (op->parameters[i].role >= IMPEL_ROLE_READS)
            return true;
    return false;
}

// The language of one of the operator's definitions. An IMPEL_FUNCTION notes its own.
static inline uint64_t helper_language(const canonical_op *op, const impel_definition *helper)
{
    return helper->reserved[0] ? *(const uint64_t *)helper->reserved[0] : op->definition.language;
}

#endif
