// The host code for device/merge_path.cl, shared by merges and merge sorts.
#ifndef KERNELS_MERGE_PATH_H
#define KERNELS_MERGE_PATH_H

#include "kernels/primitives/primitives.h"

#define FEWEST_SPLITS_EACH 15

// Whether a comparison could contradict itself. IMPEL_LESS and IMPEL_GREATER on numbers cannot.
static inline bool may_tear(const impel_view *less)
{
    return less->kind != IMPEL_VIEW_BUILTIN ||
           (less->as.builtin != IMPEL_BUILTIN_LESS && less->as.builtin != IMPEL_BUILTIN_GREATER);
}

// Adds the local memory for detecting tears (see device/merge_items.cl): `begins` 16-bit positions
// for each work-item. It adds more if that is needed for the `find_splits` kernel to fit.
static inline demand tears_demand(demand needs, uint32_t begins)
{
    const uint32_t splitting = tally_type(needs.capacity)->size + 1;
    needs.local_per_thread += (uint32_t)max_u64(
        begins * sizeof(uint16_t), splitting - min_u64(splitting, needs.local_per_item));
    return needs;
}

// There is a split between each two tiles. A sort of no rows has no tile at all.
static inline uint64_t split_count(uint64_t tiles)
{
    return tiles - (tiles > 0);
}

// How many splits one group of `find_splits` finds. Its loads are scattered, which is slow on a
// single compute unit, so the splits are spread over the device. But each group leaves a flag that
// every tile checks, so this aims for no more groups than a tile has work-items.
static inline uint64_t splits_each(const kernel *built, uint64_t tiles)
{
    const uint32_t group = kernel_shape(built).group;
    const uint64_t groups = min_u64(max_u64(kernel_device(built)->compute_units, 1), group);
    return min_u64(max_u64(divide_up(split_count(tiles), groups), FEWEST_SPLITS_EACH),
                   max_u64(group - 1, 1));
}

// The number of groups for `find_splits`. A single tile needs none.
static inline uint64_t split_groups(const kernel *built, uint64_t tiles)
{
    return divide_up(split_count(tiles), splits_each(built, tiles));
}

// Call it after kernel_fit. p->splits gets `words` 64-bit words for each tile.
static inline void bind_splits(kernel *built, uint64_t capacity, uint64_t tiles, uint32_t words)
{
    kernel_type(built, "split_t", tally_type(capacity));
    kernel_scalar(built, "splits_each", splits_each(built, tiles));
    kernel_scalar(built, "split_groups", split_groups(built, tiles));
    kernel_scratch(built, "splits", "u64", tiles > 1 ? words * tiles : 0, sizeof(uint64_t));
    kernel_scratch(built, "torn_splits", "u32", split_groups(built, tiles), sizeof(uint32_t));
}

#endif
