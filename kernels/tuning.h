// Tile shapes by device and primitive.
#ifndef KERNELS_TUNING_H
#define KERNELS_TUNING_H

#include <impel/backend.h>

typedef enum tuned {
    TUNED_MAP,
    TUNED_REDUCE,
    TUNED_REDUCE_CLUSTER,
    TUNED_SCAN,
    TUNED_SCAN_WIDE, // elements of over 32 bits
    TUNED_SELECT,
    TUNED_REDUCE_BY_KEY,
    TUNED_RADIX_KEYS,
    TUNED_RADIX_WIDE, // 64-bit keys alone
    TUNED_RADIX_PAIRS,
    TUNED_RADIX_GROUP,
    TUNED_RADIX_CLUSTER,
    TUNED_RADIX_BASELINE,
    TUNED_MERGE_SORT,
    TUNED_MERGE,
    TUNED_SET,
    TUNED_FIND,
    TUNED_HISTOGRAM,
    TUNED_TIES,             // of a sort by leading digits
    TUNED_SEGMENTED_REDUCE, // by tiles
    TUNED_ROW_TOTALS,
    TUNED_SHORT_TOTALS, // these two are for reducing segments as streams
    TUNED_LONG_TOTALS,
    TUNED_SEGMENTED_SCAN,
    TUNED_SHORT_SEGMENTS, // these two are for sorting them by comparison in local memory
    TUNED_LONG_SEGMENTS,
    TUNED_RADIX_SEGMENTS, // and these two for the same by radix
    TUNED_RADIX_LONG_SEGMENTS,
    TUNED_TOP_K,
    TUNED_TOP_MANY, // for a large k
    TUNED_COLUMNS,
    TUNED_REDUCE_BY_INDEX,
    TUNED_SCAN_IN_RUNS,
    TUNED_EXTREMES,
    TUNED_RUN_LENGTH_DECODE,
    TUNED_SEARCH,
    TUNED_COUNT,
} tuned;

// What to aim for. Large elements and small devices get less.
typedef struct tuning {
    uint32_t group;      // work-items, a power of two for all but the one-sweep sorts
    uint32_t item_bytes; // of elements for each work-item
    uint32_t resident;   // groups on a compute unit, which caps the registers
    uint32_t pack_bytes; // that a work-item loads side by side, if more than 16
    uint32_t ahead_kib;  // how far ahead of its own tile a group prefetches, or 0
    uint32_t
        crossover_ki; // for a path that suits only small or only large inputs; in 1024s of elements
} tuning;

tuning tuning_for(const impel_device_info *device, tuned primitive, uint64_t capacity);

#endif
