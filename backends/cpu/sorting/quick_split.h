// Splits rows stably around pivots, as a quicksort does. Comparing a block of keys with one pivot
// and packing each side both use vectors, so a split costs a fraction of a merge. Keys that equal a
// frequent pivot are finished at once.
#ifndef BACKENDS_CPU_QUICK_SPLIT_H
#define BACKENDS_CPU_QUICK_SPLIT_H

#include "backends/cpu/sorting/order.h"

typedef struct cpu_split_plan {
    uint64_t block; // of keys that are compared at a time
    uint64_t pivots;
} cpu_split_plan;

// Rows that belong at `home`, where they lie between the rows around them. `spare` has room for
// them too.
typedef struct cpu_part {
    cpu_columns home;
    cpu_columns spare;
    uint64_t count;
    bool is_home; // or else they are in `spare`
} cpu_part;

// In order. The `equal` rows are at home and finished.
typedef struct cpu_parts {
    cpu_part lesser;
    uint64_t equal;
    cpu_part greater;
} cpu_parts;

cpu_split_plan cpu_plan_splits(cpu_job *job, uint32_t key_size, uint64_t capacity);

// `whole` has at least 32 rows. If the order contradicts itself, one part may get them all.
cpu_parts cpu_split_part(const cpu_split_plan *plan, const cpu_order *order, cpu_part whole);

static inline void cpu_bring_home(cpu_part part)
{
    if (!part.is_home)
        cpu_columns_copy(part.home, part.spare, part.count);
}

#endif
