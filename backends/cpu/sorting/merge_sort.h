// A stable merge sort under any comparison. It takes the same time whatever the keys are, or less
// if they are nearly in order.
#ifndef BACKENDS_CPU_MERGE_SORT_H
#define BACKENDS_CPU_MERGE_SORT_H

#include "backends/cpu/sorting/short_rows.h"
#include "backends/cpu/sorting/sorter.h"

#define CPU_MAX_MERGED_SPANS 1024

typedef struct cpu_merge_plan {
    const impel_plan *plan;
    cpu_order_plan order;
    cpu_short_plan short_rows;
    uint64_t tile; // rows that are sorted within the cache
    uint64_t from_second;
    uint64_t splits;
} cpu_merge_plan;

cpu_merge_plan cpu_plan_merge_sorts(cpu_job *job, const cpu_sort_request *request);

// Sorts `rows` with `worker` alone, or with all the workers if that is NULL.
void cpu_merge_sort(const cpu_merge_plan *merge, const cpu_worker *worker, cpu_stretch rows);

// Sorts each of some spans of `rows`. They have at least 8 rows, and all lie within one tile.
// `spare` has room for that tile.
void cpu_merge_sort_spans(const cpu_merge_plan *merge, const cpu_order *order, cpu_columns rows,
                          cpu_columns spare, const impel_spans *spans);

// Sorts `count` rows that fit a tile. `spare` has room for as many.
void cpu_merge_sort_tile(const cpu_merge_plan *merge, const cpu_order *order, cpu_columns rows,
                         cpu_columns spare, uint64_t count);

// How many of `count` keys are less than the one before. It may stop counting once it has found
// more than `enough`.
uint64_t cpu_count_descents(const cpu_merge_plan *merge, const cpu_order *order, const char *keys,
                            uint64_t count, uint64_t enough);

#endif
