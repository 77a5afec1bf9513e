// Shortcuts for the radix sort, for keys that are in order already or in the opposite order.
#ifndef BACKENDS_CPU_PRESORTED_H
#define BACKENDS_CPU_PRESORTED_H

#include "backends/cpu/sorting/columns.h"
#include "backends/cpu/sorting/radix_keys.h"

// `worker` looks at the keys alone, or all the workers do if that is NULL.
bool cpu_are_sorted(const impel_plan *plan, const cpu_worker *worker, const cpu_ranking *ranking,
                    cpu_columns rows, uint64_t count);

// Returns false, with the rows as they were, if that would not sort them stably.
bool cpu_reverse_if_falling(const impel_plan *plan, const cpu_ranking *ranking, cpu_columns rows,
                            uint64_t count);

#endif
