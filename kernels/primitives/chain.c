// The host's half of device/chain.cl.
#include "kernels/primitives/chain.h"

// Each 4 bytes of a link are a load in every look-back.
#define MAX_LOOK_BACK_BYTES 32

enum {
    STEP_WORK,
    STEP_TOTALS
};

static const char look_back[] = "LOOK_BACK";

const impel_type *chain_tally(kernel *built, uint64_t capacity)
{
    // With room for the padding of the last tile, which may be counted too.
    const impel_type *const tally =
        impel_number_type(capacity <= INT32_MAX ? IMPEL_KIND_U32 : IMPEL_KIND_U64);
    kernel_type(built, "tally_t", tally);
    return tally;
}

demand chain_demand(demand needs, uint32_t sum_bytes, uint32_t link_bytes)
{
    needs.shuffled_bytes = sum_bytes;
    needs.local_per_subgroup += sum_bytes;
    needs.local_fixed += link_bytes;
    return needs;
}

void chain_bind(kernel *built, uint64_t tiles, uint32_t link_bytes, bool may_look_back)
{
    const bool looks_back = may_look_back && kernel_has(built, IMPEL_FEATURE_LOOK_BACK) &&
                            kernel_shape(built).lanes > 1 && link_bytes <= MAX_LOOK_BACK_BYTES;
    // Either way, two links for each tile.
    const uint64_t words = 2 + tiles * divide_up(link_bytes, sizeof(uint32_t));
    kernel_define(built, look_back, looks_back);
    kernel_scalar(built, "tiles", tiles);
    kernel_scratch(built, "chain", "u64", tiles > 1 ? words : 0, sizeof(uint64_t));
}

static impel_status sum_totals(const kernel *built, void *queue, uint64_t tiles)
{
    const uint64_t summed = 2 * (uint64_t)kernel_shape(built).group;
    IMPEL_TRY(kernel_launch(built, queue, ENTRY_CHAIN_TILES, tiles, STEP_TOTALS));
    for (uint64_t subtree = 1; 2 * subtree < tiles; subtree *= summed)
        IMPEL_TRY(kernel_launch(built, queue, ENTRY_CHAIN_PREPARE,
                                divide_up(tiles, subtree * summed), subtree));
    return IMPEL_OK;
}

impel_status chain_launch(const kernel *built, void *queue, uint64_t tiles)
{
    if (tiles > 1 && !kernel_defined(built, look_back))
        IMPEL_TRY(sum_totals(built, queue, tiles));
    if (tiles > 1)
        IMPEL_TRY(kernel_launch(built, queue, ENTRY_CHAIN_PREPARE, groups_for(built, tiles), 0));
    return kernel_launch(built, queue, ENTRY_CHAIN_TILES, tiles, STEP_WORK);
}

impel_status chain_launch_task(const kernel *built, const impel_task *task, void *queue)
{
    return chain_launch(built, queue, tiles_for(built, task->length.capacity));
}
