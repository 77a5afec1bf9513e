// The table of tile shapes. The fastest shape depends on the device, the kernel and the size of the
// input, so each device has a table with a row for each kernel and size.
#ifndef KERNELS_TUNING_SHAPES_H
#define KERNELS_TUNING_SHAPES_H

#include <stdint.h>

// The rows of a table of shapes, each with its name in IMPEL_TUNE.
// clang-format off
#define TUNED_ROWS(m) \
    m(MAP, map) \
    m(REDUCE, reduce) \
    m(REDUCE_WIDE, reduce_wide) /* elements of over 64 bits */ \
    m(REDUCE_CLUSTER, reduce_cluster) \
    m(SCAN, scan) \
    m(SCAN_WIDE, scan_wide) /* elements of over 32 bits */ \
    m(SELECT, select) \
    m(REDUCE_BY_KEY, reduce_by_key) \
    m(REDUCE_BY_KEY_WIDE, reduce_by_key_wide) /* structs as keys, with values */ \
    m(RADIX_KEYS, radix_keys) \
    m(RADIX_WIDE, radix_wide) /* 64-bit keys alone */ \
    m(RADIX_PAIRS, radix_pairs) \
    m(RADIX_MAPPED, radix_mapped) /* elements whose keys are worked out from them */ \
    m(RADIX_GROUP, radix_group) \
    m(RADIX_CLUSTER, radix_cluster) \
    m(RADIX_BASELINE, radix_baseline) \
    m(MERGE_SORT, merge_sort) \
    m(MERGE_SORT_WIDE, merge_sort_wide) /* these "wide" rows are for elements of over 64 bits */ \
    m(MERGE, merge) \
    m(MERGE_NARROW, merge_narrow) /* elements of under 32 bits */ \
    m(MERGE_WIDE, merge_wide) \
    m(RADIX_WIDE_VALUES, radix_wide_values) \
    m(SET, set) \
    m(FIND, find) \
    m(HISTOGRAM, histogram) \
    m(TIES, ties) /* orders the ties after a sort by leading digits */ \
    m(SEGMENTED_REDUCE, segmented_reduce) /* by tiles */ \
    m(ROW_TOTALS, row_totals) \
    m(SHORT_TOTALS, short_totals) /* these two are for reducing segments in batches */ \
    m(LONG_TOTALS, long_totals) \
    m(SEGMENTED_SCAN, segmented_scan) \
    m(SHORT_SEGMENTS, short_segments) /* these two sort in local memory, by comparison */ \
    m(LONG_SEGMENTS, long_segments) \
    m(RADIX_SEGMENTS, radix_segments) /* these two sort in local memory, by radix */ \
    m(RADIX_LONG_SEGMENTS, radix_long_segments) \
    m(TOP_K, top_k) \
    m(TOP_MANY, top_many) /* for a large k */ \
    m(NTH_ELEMENT, nth_element) \
    m(COLUMNS, columns) \
    m(REDUCE_BY_INDEX, reduce_by_index) \
    m(SCAN_IN_RUNS, scan_in_runs) \
    m(EXTREMES, extremes) \
    m(RUN_LENGTH_DECODE, run_length_decode) \
    m(SEARCH, search) \
    m(FOR_EACH_GROUP, for_each_group)
// clang-format on

#define TUNED_CONSTANT(NAME, name) TUNED_##NAME,
typedef enum tuned {
    TUNED_ROWS(TUNED_CONSTANT) TUNED_COUNT
} tuned;

typedef enum input_size {
    INPUT_LARGE,
    INPUT_SMALL, // up to 2^21 elements, where it matters most that no compute unit is idle
    INPUT_TINY,  // up to 2^16, where a short kernel matters most
    INPUT_SIZES,
} input_size;

// The shape to aim for. kernel_fit shrinks it for large elements and small devices.
typedef struct tuning {
    uint32_t group;      // work-items, a power of two for all but the one-sweep sorts
    uint32_t item_bytes; // bytes of elements that each work-item holds
    uint32_t resident;   // groups on a compute unit, which caps the registers
    uint32_t pack_bytes; // adjacent bytes that a work-item loads together, if more than 16
    uint32_t ahead_kib;  // how far ahead of its own tile a group prefetches, or 0

    // For a code path that suits only small or only large inputs: the input size at which the
    // planner switches, in units of 1,024 elements.
    uint32_t crossover_ki;
} tuning;

typedef struct shape_table {
    tuning rows[INPUT_SIZES][TUNED_COUNT];
    uint32_t unit_local_bytes; // local memory that a compute unit's groups share; or 0
    char origin[128];          // for impel_shapes_describe
} shape_table;

static inline tuning tuning_for(const shape_table *table, tuned row, uint64_t capacity)
{
    const input_size size = capacity <= UINT64_C(1) << 16   ? INPUT_TINY
                            : capacity <= UINT64_C(1) << 21 ? INPUT_SMALL
                                                            : INPUT_LARGE;
    return table->rows[size][row];
}

#endif
