// Opens the `offsets` argument of a segmented algorithm, and answers questions about its segments.
#ifndef ALGORITHMS_LOWERING_SEGMENTS_H
#define ALGORITHMS_LOWERING_SEGMENTS_H

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/length.h"

// The caller's segments. If the caller gave (begin, end) pairs, those become ascending offsets, and
// the task sees an extra segment, a gap, between each of the caller's and the next.
typedef struct segmentation {
    impel_segments bounds; // for tasks
    impel_length count;    // of the caller's segments
    expr numbers;          // with gaps, the caller's number for each real segment; else NULL
} segmentation;

// How many segments `offsets` gives at most.
uint64_t segments_in(const impel_range *offsets);

// `elements` is the length of the range that is divided into segments.
segmentation open_segments(lowering *job, const impel_range *offsets, impel_length elements);

// `target` has `width` elements for each of the caller's segments. This returns an output that has
// `width` elements for each of the task's segments, and discards those of the gaps.
expr for_each_segment(lowering *job, const segmentation *segments, expr target, uint64_t width);

// The number of segments that `offset_count` offsets describe.
static inline uint64_t segments_for(uint64_t offset_count)
{
    return offset_count == 0 ? 0 : offset_count - 1;
}

impel_length segment_count(lowering *job, impel_segments segments);

// How many of the elements come before the last offset. A last offset beyond `elements` is a fault.
impel_length segments_end(lowering *job, impel_segments segments, impel_length elements);

// The first offset at every index, or 0 if there is none.
expr segments_start(lowering *job, impel_segments segments);

// Whether the host knows that every element before the last offset is in a segment.
static inline bool segments_start_at_zero(impel_segments segments)
{
    return segments.row_length > 0 && segments.first == 0;
}

// Whether index i is at or after the start of the first segment.
expr from_first_segment(lowering *job, impel_segments segments);

// Whether index i is in a segment, rather than before the first one or in a gap. Only meaningful
// for indices before the last offset.
expr inside_segments(lowering *job, impel_segments segments, impel_length elements);

#endif
