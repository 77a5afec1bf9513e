// The host code for device/segments.cl and device/segment_cuts.cl, shared by the segmented
// primitives.
#ifndef KERNELS_SEGMENT_CUTS_H
#define KERNELS_SEGMENT_CUTS_H

#include "kernels/primitives/primitives.h"

static inline uint64_t segment_capacity(const impel_segments *segments)
{
    return segments->length.capacity - (segments->length.capacity > 0);
}

static inline uint64_t mean_length(impel_length length, const impel_segments *segments)
{
    return segments->row_length > 0 ? segments->row_length
                                    : length.capacity / max_u64(segment_capacity(segments), 1);
}

// The greatest length of the walk in device/segment_cuts.cl: one position for each element, and one
// for each segment.
static inline uint64_t walk_length(impel_length length, const impel_segments *segments)
{
    return length.capacity + segment_capacity(segments);
}

static inline void bind_segments(kernel *built, impel_length length, const impel_segments *segments)
{
    const bool are_rows = segments->row_length > 0;
    kernel_length(built, "length_of", length);
    kernel_length(built, "offset_count", segments->length);
    kernel_define(built, "EQUAL_ROWS", are_rows);
    if (are_rows) {
        kernel_scalar(built, "first_offset", segments->first);
        kernel_scalar(built, "row_length", segments->row_length);
    } else {
        kernel_reader(built, "offsets", segments->offsets, ONE_BY_ONE);
        kernel_may_fault(built);
    }
}

// Binds the cuts for segments that are not equal rows, where each tile takes `share` of the walk's
// `positions`. Call it after kernel_fit. Returns the number of tiles.
static inline uint64_t bind_cuts(kernel *built, uint64_t positions, uint64_t share)
{
    const uint64_t tiles = max_u64(divide_up(positions, share), 1);
    kernel_scalar(built, "share", share);
    kernel_scalar(built, "cut_count", tiles + 1);
    kernel_scratch(built, "cuts", "u64", tiles + 1, 2 * sizeof(uint64_t));
    return tiles;
}

#endif
