// The host's half of device/window_scan.cl.
#ifndef KERNELS_WINDOW_SCAN_H
#define KERNELS_WINDOW_SCAN_H

#include "kernels/primitives/primitives.h"

// A work-item's flags are one word.
#define WINDOW_ITEMS 32

// Lanes trade totals once for each pack, so long packs save work. But they make stores less even.
#define WINDOW_PACK 2

static inline uint32_t link_bytes(const impel_view *input)
{
    return pair_bytes(input->type, impel_type_number(IMPEL_KIND_U32));
}

static inline demand window_demand(const impel_task *task, const impel_view *input, tuned row)
{
    return (demand){row,
                    task->length.capacity,
                    input->type->size,
                    input->type->size,
                    .local_per_subgroup = link_bytes(input),
                    .local_fixed = 3 * link_bytes(input) + 32,
                    .most_items = WINDOW_ITEMS};
}

// The order of a reproducible total depends on the elements' indices, which these sums ignore.
static inline bool has_fixed_order(const impel_task *task, const impel_view *input)
{
    return task->reproducible && type_holds_float(input->type);
}

#endif
