// Counting samples into bins, and combining values in them.
#ifndef IMPEL_HISTOGRAM_H
#define IMPEL_HISTOGRAM_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// Cuts `lower` up to but not including `upper` into as many equal bins as `counts` has, and writes
// how many samples are in each. Samples outside, and NaNs, are not counted.
//
// Binning is exact, for floats too: a sample that is on an edge is in the bin that starts there.
// The limits count at their own precision, so 0.1 and 0.1f are different limits.
//
// `counts` does not overlap `samples`. Scratch: a word for each bin, unless the counts are plain
// 32- or 64-bit integers; and a few words if float samples have their limits or bins on the device.
IMPEL_CALL impel_status impel_histogram_even(const impel_policy *policy, impel_range samples,
                                             impel_range counts, impel_range lower,
                                             impel_range upper);

// The same where bin b is edges[b] up to but not including edges[b + 1]. The edges are sorted, and
// are one more than the counts.
IMPEL_CALL impel_status impel_histogram_range(const impel_policy *policy, impel_range samples,
                                              impel_range edges, impel_range counts);

// Combines each of the `values` into the bin that its index names, like SQL's GROUP BY on a small
// integer. There are as many bins as `output` has elements, and output[b] combines `initial` with
// every value whose index is b. A value whose index is negative, or past the bins, is left out.
//
// Values arrive in any order, so `combine` must be commutative as well as associative. Under a
// reproducible policy, totals that hold floats have the bits of impel_segmented_reduce on the
// values after a stable sort by index. That is slower, since the sort is really done.
//
// Nothing overlaps `output`. Scratch: a copy of the bins for each thread or work-group. With too
// many bins for that, the values are sorted, which takes two copies of them and of their indices.
IMPEL_CALL impel_status impel_reduce_by_index(const impel_policy *policy, impel_range indices,
                                              impel_range values, impel_range output,
                                              impel_range initial, impel_op combine);

IMPEL_END_DECLARATIONS

#endif
