// Sums a batch of short segments as one array, with a running total that restarts at each segment.
// That needs no branch on a segment's length. It pays only where the total is made with vectors.
#ifndef BACKENDS_CPU_BATCH_SUMS_H
#define BACKENDS_CPU_BATCH_SUMS_H

#include "backends/cpu/primitives/batches.h"
#include "backends/cpu/primitives/combiner.h"

// Whether the functions below can be used.
bool cpu_batch_sums_suit(const cpu_combiner_plan *plan, impel_segments segments);

// Writes each segment's inclusive running totals. `output` may be `input`.
void cpu_scan_batch_as_one(const cpu_combiner *combiner, const cpu_batch *batch, const char *input,
                           char *output);

// Writes each segment's total. An empty one gets what cpu_write_sum_identity writes. `spare`
// has room for one element more than the batch has.
void cpu_total_batch_as_one(const cpu_combiner *combiner, const cpu_batch *batch, const char *input,
                            char *spare, void *totals);

#endif
