// Sorts keys that are in the opposite order by reversing them.
#ifndef BACKENDS_CPU_REVERSAL_H
#define BACKENDS_CPU_REVERSAL_H

#include "backends/cpu/sorting/columns.h"
#include "backends/cpu/sorting/radix_keys.h"

// Returns false, with the rows as they were, if that would not sort them stably.
bool cpu_reverse_if_falling(const impel_plan *plan, const cpu_ranking *ranking, cpu_columns rows,
                            uint64_t count);

#endif
