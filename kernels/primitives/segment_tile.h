// The host code for device/segment_tile.cl: divides the elements of a segmented scan or reduction
// into shares, one for each tile.
#ifndef KERNELS_SEGMENT_TILE_H
#define KERNELS_SEGMENT_TILE_H

#include "kernels/primitives/segment_cuts.h"
#include "kernels/primitives/window_scan.h"

// The elements that a tile loads start at a multiple of this index.
#define CUT_ALIGNMENT 32

typedef struct shares {
    uint64_t count;
    uint64_t cutters; // how many groups to launch to find the cuts between shares
    bool are_apart;   // no segment crosses from one share into the next
} shares;

static inline demand tile_demand(const impel_task *task, const impel_view *input, tuned row)
{
    demand needs = window_demand(task, input, row);
    needs.local_per_thread = sizeof(uint32_t); // a flag for each item
    return needs;
}

static inline bool tiles_fit(const kernel *built, demand needs)
{
    return kernel_is_roomy(built, needs) &&
           kernel_shape_for(built, needs).tile >= 4 * CUT_ALIGNMENT;
}

// A bit for each multiple of `row_length` below 32.
static inline uint32_t row_edges(uint64_t row_length)
{
    uint32_t edges = 0;
    for (uint64_t place = 0; place < 32; place += row_length)
        edges |= 1U << place;
    return edges;
}

// Divides the segments into shares of at most a tile each. Call it after kernel_fit. If the device
// can run all the shares at once, each finds its own cuts, which saves a launch.
static inline shares share_out(kernel *built, impel_length length, const impel_segments *segments)
{
    const uint64_t tile = kernel_shape(built).tile;
    shares all = {0};
    bind_segments(built, length, segments);
    kernel_define(built, "CUT_ALIGNMENT", CUT_ALIGNMENT);
    if (segments->row_length > 0) {
        const uint64_t lead = segments->first % CUT_ALIGNMENT;
        kernel_scalar(built, "share", tile);
        kernel_scalar(built, "row_edges", row_edges(segments->row_length));
        all.count =
            max_u64(divide_up(lead + segment_capacity(segments) * segments->row_length, tile), 1);
        all.are_apart = lead == 0 && tile % segments->row_length == 0;
    } else {
        all.count = bind_cuts(built, walk_length(length, segments), tile - CUT_ALIGNMENT);
        const bool finds_own =
            kernel_shape(built).lanes > 1 && all.count <= kernel_filling_groups(built);
        kernel_define(built, "FINDS_OWN_CUTS", finds_own);
        all.cutters = finds_own ? 0 : subgroups_for(built, all.count + 1);
    }
    all.are_apart = all.are_apart || all.count == 1;
    kernel_keep(built, &all, sizeof all);
    return all;
}

#endif
