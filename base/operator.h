// A canonical operator is the library's own copy of a user's operator. It is checked once, does not
// depend on the user's memory, and is shared by all operators with the same content. So equal
// operators are equal pointers.
#ifndef BASE_OPERATOR_H
#define BASE_OPERATOR_H

#include <impel/operator.h>

// What a work-group kernel asks of a GPU.
typedef struct group_needs {
    _Alignas(8) uint32_t local_bytes;
    // The most iterations that any of its phases has. UINT16_MAX if there are more, or if the
    // kernel's text does not give their number.
    uint16_t most_turns;
    bool reads_between_phases; // between phases, it reads memory that a phase may write
    bool swaps_in_group;       // it uses a group atomic other than integer addition
} group_needs;

typedef struct canonical_op {
    // This has canonical types, and no host loops. It lists only the helpers, structs and constants
    // that the body uses, directly or not, and each comes after those that it uses.
    impel_op_definition definition;
    const impel_definition *definitions;
    uint64_t hash; // the same in every process
    bool iterates; // whether the body, or a helper's, has a `for` or a `while`
    bool is_group_kernel;
    _Atomic bool is_checked; // set by dialect/check.h, which also sets `needs`
    group_needs needs;
} canonical_op;

// Finds or makes the canonical form of an operator, which is cheap after the first time. Views
// still point to the user's definition, because only that has the host loops.
impel_status op_canonical(const impel_op_definition *definition, const canonical_op **canonical);

// Reads `needs` atomically, because several threads may check one operator at the same time. They
// all store the same value.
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

// The language, C or C++, of one of the operator's definitions. An IMPEL_FUNCTION records its own;
// other definitions have the operator's.
static inline uint64_t helper_language(const canonical_op *op, const impel_definition *helper)
{
    return helper->reserved[0] ? *(const uint64_t *)helper->reserved[0] : op->definition.language;
}

#endif
