// Histograms: counting samples into bins, and combining values in bins.
//
// The rules that all algorithms share, and terms such as "scratch", are in impel.h.
#ifndef IMPEL_HISTOGRAM_H
#define IMPEL_HISTOGRAM_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// Counts `samples` into bins of equal width. The interval from `lower` up to but not including
// `upper` is cut into as many bins as `counts` has elements, and counts[b] receives the number of
// samples in bin b. NaNs, and samples outside the interval, are not counted.
//
// Binning is exact, for floats too: a sample that lies on an edge goes to the bin that starts
// there. `lower` and `upper` are single values that keep their own precision, so 0.1 and 0.1f are
// different limits.
//
// `counts` must not overlap `samples`. Scratch: a word for each bin, unless `counts` is plain
// memory of 32- or 64-bit integers. Add a few words if the samples are floats and the limits, or
// the number of bins, are on the device.
IMPEL_CALL impel_status impel_histogram_even(const impel_policy *policy, impel_range samples,
                                             impel_range counts, impel_range lower,
                                             impel_range upper);

// Counts `samples` into bins with the given edges. counts[b] receives the number of samples from
// edges[b] up to but not including edges[b + 1]. `edges` must be sorted, and have one more element
// than `counts`. NaNs, and samples outside every bin, are not counted.
//
// `counts` must not overlap `samples` or `edges`. Scratch: a word for each bin, unless `counts` is
// plain memory of 32- or 64-bit integers.
IMPEL_CALL impel_status impel_histogram_range(const impel_policy *policy, impel_range samples,
                                              impel_range edges, impel_range counts);

// Combines each of the `values` into the bin that its index names, like SQL's GROUP BY on a small
// integer. There are as many bins as `output` has elements. output[b] combines `initial` with every
// values[i] for which indices[i] is b. A value whose index is negative, or past the last bin, is
// ignored.
//
// The values are combined in any order, so `combine` must be commutative as well as associative.
// Under a reproducible policy, totals that hold floats have the bits that impel_segmented_reduce
// would give after a stable sort of the values by index. That is slower, because the call really
// does that sort.
//
// `output` must not overlap `indices` or `values`. Scratch: a copy of the bins for each thread or
// work-group. If there are too many bins for that, the values are sorted instead, which needs two
// copies of `values` and of `indices`. A GPU's sum of numbers into up to 2^20 bins usually needs
// only 8 bytes a bin.
IMPEL_CALL impel_status impel_reduce_by_index(const impel_policy *policy, impel_range indices,
                                              impel_range values, impel_range output,
                                              impel_range initial, impel_op combine);

IMPEL_END_DECLARATIONS

#endif
