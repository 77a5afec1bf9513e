// Vector loops that find the least or the greatest of some numbers, in the built-in order.
#ifndef BACKENDS_CPU_NUMBER_EXTREMES_H
#define BACKENDS_CPU_NUMBER_EXTREMES_H

#include "backends/cpu/base.h"

typedef struct cpu_extreme_loops {
    // Gives one of the best of `count` keys, of which there is at least one.
    void (*best)(uint64_t count, const void *keys, void *best);
    // The index of the first key that equals that one.
    uint64_t (*locate)(uint64_t count, const void *keys, const void *best);
} cpu_extreme_loops;

// NULL unless `less` is IMPEL_LESS or IMPEL_GREATER on numbers.
const cpu_extreme_loops *cpu_extreme_loops_for(const impel_view *less, bool greatest,
                                               uint32_t level);

#endif
