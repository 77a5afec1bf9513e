// Comparison loops for keys that are ordered by a list of their fields.
#ifndef BACKENDS_CPU_ORDER_LOOPS_H
#define BACKENDS_CPU_ORDER_LOOPS_H

#include "backends/cpu/structs/operands.h"

#include <string.h>

#define CPU_MAX_KEY_FIELDS 16

typedef struct cpu_key_fields {
    uint32_t count;
    cpu_key_field each[CPU_MAX_KEY_FIELDS];
} cpu_key_fields;

typedef enum cpu_lead_kind {
    CPU_LEAD_INTEGERS,
    CPU_LEAD_BYTES,
    CPU_LEAD_FLOAT,
    CPU_LEAD_DOUBLE,
} cpu_lead_kind;

// What the loops capture. Most pairs of keys are told apart by their lead, which is what their
// first eight bytes hold of the first fields. Masked, flipped and rotated, it sorts as a number.
typedef struct cpu_key_lead {
    cpu_lead_kind kind;
    uint32_t rotation;
    uint64_t mask;
    uint64_t flip;
    const cpu_key_fields *fields;
} cpu_key_lead;

// Fills `lead`, and gives a set of loops for each level. NULL if there are none for such keys.
const impel_loops *cpu_field_loops(const cpu_key_fields *fields, uint32_t key_size,
                                   cpu_key_lead *lead);

// The lead that `loops` capture, if they are among those and it is of integers. Otherwise NULL.
const cpu_key_lead *cpu_integer_lead(const impel_loops *loops, const void *const *captures,
                                     uint32_t key_size, uint32_t level);

// For such a lead, a number that sorts as the lead of a key of `size` bytes does.
CPU_SPECIALIZED uint64_t cpu_lead_rank(uint32_t size, cpu_key_lead lead, const char *key)
{
    uint64_t word = 0;
    memcpy(&word, key, min_u64(size, sizeof word));
    word = (word & lead.mask) ^ lead.flip;
    return word >> lead.rotation | word << (-lead.rotation & 63);
}

// The whole comparison, for keys whose leads tie.
bool cpu_is_less_by_fields(const cpu_key_fields *fields, const char *a, const char *b);

// `best` points to the least and the greatest key so far, or is NULL for a side that is not wanted.
// Each is moved to the first of `keys` that is better than it and the rest, in one pass.
void cpu_improve_extremes(const cpu_key_lead *lead, uint32_t key_size, uint64_t count,
                          const void *keys, const char *best[2]);

#endif
