// One pass of a sample sort: moves rows, stably, into the order of their buckets.
#ifndef BACKENDS_CPU_DISTRIBUTION_H
#define BACKENDS_CPU_DISTRIBUTION_H

#include "backends/cpu/sorting/bucket_order.h"

typedef struct cpu_distribution_plan {
    cpu_bucket_order_plan ordering;
    uint64_t tile;
    uint64_t own_table;
    uint64_t tables;
} cpu_distribution_plan;

cpu_distribution_plan cpu_plan_distributions(cpu_job *job, const cpu_splitter_plan *splitters,
                                             uint32_t row_bytes, uint64_t capacity);

// Works with `worker` alone, or with all the workers if that is NULL. Afterwards, bucket b has the
// rows from bounds[b] up to bounds[b + 1].
void cpu_distribute(const cpu_distribution_plan *plan, const cpu_worker *worker,
                    cpu_splitters splitters, cpu_stretch rows, uint64_t *bounds);

#endif
