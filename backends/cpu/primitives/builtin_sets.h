// Set operations in a built-in order, which need no merged copy and no flags.
#ifndef BACKENDS_CPU_BUILTIN_SETS_H
#define BACKENDS_CPU_BUILTIN_SETS_H

#include "backends/cpu/primitives/set_flags.h"
#include "backends/cpu/sorting/order.h"

typedef struct cpu_set_loops cpu_set_loops;

// NULL unless `less`, which `order` was made from, is a built-in order of numbers, or of structs
// that start with an integer.
const cpu_set_loops *cpu_set_loops_for(const impel_view *less, const cpu_order *order);

// Writes the keys that `keep`, of impel_keep bits, names, and counts them. `output` has room for
// all the keys.
uint64_t cpu_builtin_set(const cpu_set_loops *loops, const cpu_order *order, uint32_t keep,
                         cpu_runs keys, cpu_set_edges edges, char *output);

#endif
