// The host code for device/chain.cl, shared by the primitives in which each tile needs the total of
// the tiles before it.
#ifndef KERNELS_CHAIN_H
#define KERNELS_CHAIN_H

#include "kernels/primitives/primitives.h"
#include "kernels/primitives/states.h"

// The first kernels of a source that uses device/chain.cl, after clear_states.
enum {
    ENTRY_SUM_TOTALS = STATE_ENTRIES,
    ENTRY_CHAIN_TILES,
    CHAIN_ENTRIES
};

// Adds the local memory of device/tree.cl and device/chain.cl.
demand chain_demand(demand needs, uint32_t sum_bytes, uint32_t link_bytes);

// Call after kernel_fit. Without `may_look_back`, sums follow the reproducible order.
void chain_bind(kernel *built, uint64_t tiles, uint32_t link_bytes, bool may_look_back);

impel_status chain_launch(kernel *built, void *queue, uint64_t tiles);

// Calls chain_launch with enough tiles for the task's length.
impel_status chain_launch_task(kernel *built, const impel_task *task, void *queue);

#endif
