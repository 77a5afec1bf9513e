// Puts one tile of rows in the order of their buckets, stably and within the cache.
#ifndef BACKENDS_CPU_BUCKET_ORDER_H
#define BACKENDS_CPU_BUCKET_ORDER_H

#include "backends/cpu/sorting/splitters.h"

typedef struct cpu_bucket_order_plan {
    const cpu_splitter_plan *splitters;
    uint64_t buckets; // of each row
    uint64_t ranks;   // of each row within its bucket
} cpu_bucket_order_plan;

typedef struct cpu_tile_rows {
    cpu_columns from; // these may be reordered too
    cpu_columns to;
    uint64_t count; // below 2^16
    bool are_cached;
} cpu_tile_rows;

cpu_bucket_order_plan cpu_plan_bucket_order(cpu_job *job, const cpu_splitter_plan *splitters,
                                            uint64_t tile);

// Afterwards, bucket b has the rows from starts[b] up to starts[b + 1].
void cpu_order_by_bucket(const cpu_bucket_order_plan *plan, const cpu_worker *worker,
                         cpu_splitters splitters, cpu_tile_rows rows, uint16_t *starts);

#endif
