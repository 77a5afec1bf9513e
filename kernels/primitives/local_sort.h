// The registers and local memory that device/local_sort.cl needs, for the planners that use it.
#ifndef KERNELS_LOCAL_SORT_H
#define KERNELS_LOCAL_SORT_H

#include "kernels/primitives/sorted.h"

// A work-item's segment starts must fit in 32 bits: one for each item, and one for the next
// work-item's first.
#define MOST_LOCAL_ITEMS 30

static inline demand local_sort_demand(const sort_job *sort, tuned row)
{
    const uint32_t bytes = entry_bytes(sort);
    return (demand){row,
                    sort->length.capacity,
                    bytes,
                    .local_per_item = bytes,
                    .local_per_thread = sizeof(uint32_t) + sizeof(uint16_t),
                    .local_fixed = bytes + 32,
                    .layout = LAYOUT_PAIRED,
                    .most_items = MOST_LOCAL_ITEMS};
}

#endif
