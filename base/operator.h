// Canonical operators: checked once, copied out of the user's program, and shared by content.
#ifndef BASE_OPERATOR_H
#define BASE_OPERATOR_H

#include <impel/operator.h>

// What a work-group kernel asks of a GPU.
typedef struct group_needs {
    _Alignas(8) uint32_t local_bytes;
    uint16_t most_turns;       // of a phase; UINT16_MAX if there are more, or the text does not say
    bool reads_between_phases; // memory that a phase may write
    bool swaps_in_group;       // it has a group atomic other than an integer's addition
} group_needs;

typedef struct canonical_op {
    // With canonical types, no loops, and only the definitions that the body reaches, each after
    // those that it names.
    impel_op_definition definition;
    const impel_definition *definitions;
    uint64_t hash; // the same in every process
    bool iterates; // whether the body, or a helper's, has a `for` or a `while`
    bool is_group_kernel;
    _Atomic bool is_checked; // by dialect/check.h, which also sets the next
    group_needs needs;
} canonical_op;

// Cheap after the first time. A view keeps the user's definition, which has the loops.
impel_status op_canonical(const impel_op_definition *definition, const canonical_op **canonical);

// Threads that check one operator at the same time all store the same needs.
static inline group_needs op_group_needs(const canonical_op *op)
{
    group_needs needs;
    __atomic_load(&op->needs, &needs, __ATOMIC_RELAXED);
    return needs;
}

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
