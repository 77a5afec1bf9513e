// Finds the row that a stable sort would put at some place, without sorting the rest.
#ifndef BACKENDS_CPU_SELECTOR_H
#define BACKENDS_CPU_SELECTOR_H

#include "backends/cpu/sorting/order.h"
#include "backends/cpu/sorting/sorter.h"

typedef struct cpu_selector {
    const cpu_sorter *sorter;
    cpu_order_plan order;
    uint64_t most_sorted; // so few rows are simply sorted
    uint64_t tile;
    uint64_t pivots; // a tile of copies
    uint64_t flags;
} cpu_selector;

uint64_t cpu_selector_tile(uint32_t key_size, uint64_t elements);

// The request's order has a `less`. This limits the job's workers, as planning a sorter does.
cpu_selector cpu_plan_selector(cpu_job *job, cpu_sort_request request);

// Puts that row at `nth`, those that a stable sort would put earlier before it, and the others
// after it. Rows with equal keys keep their order. `spare_row` is as for a sorter's sort_alone.
void cpu_select(const cpu_selector *selector, const cpu_order *order, cpu_columns rows,
                uint64_t count, uint64_t nth, uint64_t spare_row);

#endif
