// Algorithms on many segments at once. Segment s is elements offsets[s] to offsets[s + 1] - 1.
//
// The offsets have any integer type. They need not start at 0 or reach the end: elements outside
// every segment are left alone. An offset above the next one, or above the length, is a fault.
#ifndef IMPEL_SEGMENTED_H
#define IMPEL_SEGMENTED_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// output[s] combines `initial` and the elements of segment s. Nothing overlaps `output`. Scratch: a
// byte for each element, tile states, and a total for each segment, or for each element if floats
// must be reproducible.
IMPEL_CALL impel_status impel_segmented_reduce(const impel_policy *policy, impel_range input,
                                               impel_range offsets, impel_range output,
                                               impel_range initial, impel_op combine);

// An inclusive scan of each segment. `output` may be `input`. Scratch: a byte for each element, and
// tile states.
IMPEL_CALL impel_status impel_segmented_inclusive_scan(const impel_policy *policy,
                                                       impel_range input, impel_range offsets,
                                                       impel_range output, impel_op combine);

// An exclusive scan of each segment, from `initial`, with the same aliasing and scratch.
IMPEL_CALL impel_status impel_segmented_exclusive_scan(const impel_policy *policy,
                                                       impel_range input, impel_range offsets,
                                                       impel_range output, impel_range initial,
                                                       impel_op combine);

// Sorts each segment stably, in place. `offsets` does not overlap the range. Scratch: up to three
// copies of the range, and 17 bytes for each element.
IMPEL_CALL impel_status impel_segmented_sort(const impel_policy *policy, impel_range range,
                                             impel_range offsets, impel_op less);

// The same, each key with its value. No ranges overlap. Scratch: up to four copies of both, and 25
// bytes for each element.
IMPEL_CALL impel_status impel_segmented_sort_by_key(const impel_policy *policy, impel_range keys,
                                                    impel_range values, impel_range offsets,
                                                    impel_op less);

IMPEL_END_DECLARATIONS

#endif
