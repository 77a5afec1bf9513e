// Set operations on numbers in the built-in order, which need no merged copy and no flags.
#ifndef BACKENDS_CPU_NUMBER_SETS_H
#define BACKENDS_CPU_NUMBER_SETS_H

#include "backends/cpu/primitives/set_flags.h"
#include "backends/cpu/sorting/order.h"

typedef struct cpu_set_loops cpu_set_loops;

// NULL unless `less` is IMPEL_LESS or IMPEL_GREATER on numbers.
const cpu_set_loops *cpu_set_loops_for(const impel_view *less);

// Writes the keys that `keep`, of impel_keep bits, names, and counts them. `output` has room for
// all the keys.
uint64_t cpu_set_of_numbers(const cpu_set_loops *loops, const cpu_order *order, uint32_t keep,
                            cpu_runs keys, cpu_set_edges edges, char *output);

#endif
