// Sorts many short rows of one length side by side, under any comparison and without branches.
#ifndef BACKENDS_CPU_SHORT_ROWS_H
#define BACKENDS_CPU_SHORT_ROWS_H

#include "backends/cpu/sorting/columns.h"
#include "backends/cpu/sorting/order.h"

#define CPU_LONGEST_SHORT_ROW 32

typedef struct cpu_short_plan {
    uint32_t longest; // the longest row for which this is the quickest way
    bool is_trusted;  // the order cannot contradict itself
    uint64_t room;    // in elements
    uint64_t columns;
    uint64_t places;
    uint64_t flags;
} cpu_short_plan;

typedef struct cpu_short_rows {
    uint32_t length;
    uint64_t count;
    const uint32_t *starts;
} cpu_short_rows;

cpu_short_plan cpu_plan_short_rows(cpu_job *job, const cpu_order_plan *order, bool by_radix,
                                   uint32_t value_size, uint64_t capacity);

// Sorts each row of `data` stably, in place.
void cpu_sort_short_rows(const cpu_short_plan *plan, const cpu_order *order, cpu_short_rows rows,
                         cpu_columns data);

// The same for `spans` that all have one length.
void cpu_sort_short_spans(const cpu_short_plan *plan, const cpu_order *order, impel_spans spans,
                          cpu_columns data);

// Does what the `best_of_spans` loop of an operator does, for spans that all have one length.
void cpu_best_of_short_spans(const cpu_short_plan *plan, const cpu_order *order, impel_spans spans,
                             const void *keys, uint32_t k, uint32_t *best);

#endif
