// Segments: opening the `offsets` of a call, and what follows from them.
#ifndef ALGORITHMS_LOWERING_SEGMENTS_H
#define ALGORITHMS_LOWERING_SEGMENTS_H

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/length.h"

// The caller's segments. Begins and ends become offsets in order, with a gap after each segment.
typedef struct segmentation {
    impel_segments bounds; // for tasks
    impel_length count;    // of the caller's segments
    expr numbers;          // with gaps, the caller's number for each segment that is not one
} segmentation;

// How many segments `offsets` gives at most.
uint64_t segments_in(const impel_range *offsets);

// `elements` is the length of what the segments lie in.
segmentation open_segments(lowering *job, const impel_range *offsets, impel_length elements);

// Turns a `target` that has `width` elements for each of the caller's segments into one that has
// them for each segment of the task.
expr for_each_segment(lowering *job, const segmentation *segments, expr target, uint64_t width);

// One fewer than the offsets, or none.
static inline uint64_t segments_for(uint64_t offset_count)
{
    return offset_count == 0 ? 0 : offset_count - 1;
}

impel_length segment_count(lowering *job, impel_segments segments);

// How many of the elements come before the last offset. One past them all is a fault.
impel_length segments_end(lowering *job, impel_segments segments, impel_length elements);

// The first offset at every index, or 0 if there is none.
expr segments_start(lowering *job, impel_segments segments);

// Whether the host knows that every element before the last offset is in a segment.
static inline bool segments_start_at_zero(impel_segments segments)
{
    return segments.row_length > 0 && segments.first == 0;
}

// Whether an element is not before the first segment.
expr from_first_segment(lowering *job, impel_segments segments);

// Whether an element that comes before the last offset is in a segment, and so not in a gap either.
expr inside_segments(lowering *job, impel_segments segments, impel_length elements);

#endif
