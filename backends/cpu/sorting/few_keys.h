// Sorts keys that take few different values, and have nothing beside them, by counting each value.
#ifndef BACKENDS_CPU_FEW_KEYS_H
#define BACKENDS_CPU_FEW_KEYS_H

#include "backends/cpu/sorting/radix_keys.h"

// For keys of 4 or 8 bytes, on at most `workers` threads. `spare` must have room for `count` keys.
// Returns false, and leaves the keys unchanged, if the input is short, has too many different
// values, or has different keys that compare as equal.
bool cpu_sort_few_keys(const impel_plan *plan, uint32_t workers, const cpu_ranking *ranking,
                       char *keys, uint64_t count, void *spare);

#endif
