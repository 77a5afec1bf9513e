// Segments given by offsets, and what follows from those offsets.
#ifndef ALGORITHMS_LOWERING_SEGMENTS_H
#define ALGORITHMS_LOWERING_SEGMENTS_H

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/length.h"

// One fewer than the offsets, or none.
static inline uint64_t segments_for(uint64_t offset_count)
{
    return offset_count == 0 ? 0 : offset_count - 1;
}

static inline impel_length segment_count(lowering *job, impel_segments segments)
{
    return length_stepped(job, segments.length, (affine){1, 1},
                          segments_for(segments.length.capacity));
}

// How many of the elements come before the last offset. One past them all is a fault.
static inline impel_length segments_end(lowering *job, impel_segments segments,
                                        impel_length elements)
{
    return length_shortened(job, elements, element_last(job, segments.offsets, segments.length));
}

// The first offset at every index, or 0 if there is none.
static inline expr segments_start(lowering *job, impel_segments segments)
{
    const uint64_t one = min_u64(segments.length.capacity, 1);
    return element_last(job, segments.offsets,
                        length_stepped(job, segments.length, (affine){0, 1}, one));
}

// Makes `target` leave the elements before the first segment alone.
static inline expr from_first_segment(lowering *job, impel_segments segments, expr target)
{
    expr is_before = expr_less(job, expr_index(job), segments_start(job, segments));
    return expr_store_if(job, expr_not(job, is_before), target);
}

#endif
