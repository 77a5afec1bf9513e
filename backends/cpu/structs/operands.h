// What the files that recognise an operator on structs share.
#ifndef BACKENDS_CPU_OPERANDS_H
#define BACKENDS_CPU_OPERANDS_H

#include "backends/cpu/evaluation/program.h"
#include "base/view.h"

// A number within a struct, or some bytes that are compared as memcmp does.
typedef struct cpu_key_field {
    const impel_type *number; // or NULL
    uint32_t offset;
    uint32_t size;
    bool descending;
} cpu_key_field;

// The two structs that an operator works on. They are NULL until its first field has been read.
typedef struct cpu_operands {
    const impel_view *each[2];
} cpu_operands;

static inline bool cpu_are_same_field(const cpu_key_field *a, const cpu_key_field *b)
{
    return a->number == b->number && a->offset == b->offset && a->size == b->size;
}

// Whether `call`, a BUILTIN view, takes the same field from both operands. The field is descending
// if the second operand comes first. A unary operator has the same operand twice.
bool cpu_find_field(cpu_operands *operands, const impel_view *call, cpu_key_field *field);

// An operator of `count` operands, whose loops capture `state`. `loops` has a set for each of
// `level_count` levels.
const impel_view *cpu_fused_view(cpu_compiler *compiler, const impel_type *result,
                                 const cpu_operands *operands, uint32_t count,
                                 const impel_loops *loops, uint32_t level_count, const void *state);

// Each of these is cpu_fuse for one kind of operator.
const impel_view *cpu_fuse_order(cpu_compiler *compiler, const impel_view *less);
const impel_view *cpu_fuse_equality(cpu_compiler *compiler, const impel_view *equal);
const impel_view *cpu_fuse_arithmetic(cpu_compiler *compiler, const impel_view *zip);

#endif
