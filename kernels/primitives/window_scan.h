// The host code for device/window_scan.cl, shared by the segmented scans and reductions.
#ifndef KERNELS_WINDOW_SCAN_H
#define KERNELS_WINDOW_SCAN_H

#include "kernels/primitives/primitives.h"

// Limits the elements of a work-item, so that a flag for each fits in one 32-bit word.
#define WINDOW_ITEMS 32

// The least pack to ask for. Lanes shuffle totals once for each pack, so longer packs save work,
// but their stores are less well coalesced.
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

#endif
