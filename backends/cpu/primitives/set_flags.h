// Decides which keys of a merged tile a set operation keeps.
#ifndef BACKENDS_CPU_SET_FLAGS_H
#define BACKENDS_CPU_SET_FLAGS_H

#include "backends/cpu/base.h"

// Counts within a tile of this many keys fit 16 bits.
#define CPU_MAX_MERGE_TILE 4096

// How a tile's first and last groups of equal keys go on in other tiles.
typedef struct cpu_set_edges {
    const void *first_key;
    const void *last_key;

    // Of the keys before the tile that equal `first_key`: the first input's count, less the
    // second's.
    int64_t surplus;

    // How many keys after the tile, in the second input, equal `last_key`.
    int64_t to_come;
} cpu_set_edges;

// `flags` say which of the `count` keys are the last of their groups, and are replaced by whether
// `keep`, of impel_keep bits, names each key. `surpluses` has room for twice as many numbers.
void cpu_flag_kept(uint32_t level, uint32_t keep, uint64_t count, cpu_set_edges edges,
                   const bool *from_second, int16_t *surpluses, bool *flags);

#endif
