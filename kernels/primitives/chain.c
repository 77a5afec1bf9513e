// Launches the kernels of device/chain.cl: one pass over the tiles with look-back, or two without.
#include "kernels/primitives/chain.h"

// The tile kernel's launch value. These must match device/chain.cl.
enum {
    WRITES_OUTPUT,
    STORES_TOTALS
};

demand chain_demand(demand needs, uint32_t sum_bytes, uint32_t link_bytes)
{
    needs.shuffled_bytes = sum_bytes;
    needs.local_per_subgroup += sum_bytes;
    needs.local_fixed += link_bytes;
    return needs;
}

void chain_bind(kernel *built, uint64_t tiles, uint32_t link_bytes, bool may_look_back)
{
    states_bind(built, tiles, link_bytes,
                may_look_back && states_can_pass(built, kernel_shape(built), link_bytes));
    kernel_scalar(built, "tiles", tiles);
}

static impel_status sum_totals(const kernel *built, void *queue, uint64_t tiles)
{
    const uint64_t summed = 2 * (uint64_t)kernel_shape(built).group;
    IMPEL_TRY(kernel_launch(built, queue, ENTRY_CHAIN_TILES, tiles, STORES_TOTALS));
    for (uint64_t subtree = 1; 2 * subtree < tiles; subtree *= summed)
        IMPEL_TRY(kernel_launch(built, queue, ENTRY_SUM_TOTALS, divide_up(tiles, subtree * summed),
                                subtree));
    return kernel_launch(built, queue, ENTRY_SUM_TOTALS, groups_for(built, tiles), 0);
}

impel_status chain_launch(kernel *built, void *queue, uint64_t tiles)
{
    if (states_look_back(built))
        IMPEL_TRY(states_reset(built, queue));
    else if (tiles > 1)
        IMPEL_TRY(sum_totals(built, queue, tiles));
    return kernel_launch(built, queue, ENTRY_CHAIN_TILES, tiles, WRITES_OUTPUT);
}

impel_status chain_launch_task(kernel *built, const impel_task *task, void *queue)
{
    return chain_launch(built, queue, tiles_for(built, task->length.capacity));
}
