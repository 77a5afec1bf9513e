// Algorithms on many segments at once, such as the rows of a matrix.
//
// `offsets` says where the segments are, in one of three ways:
//
// - Integers of any type, one more than there are segments. Segment s is elements offsets[s] to
//   offsets[s + 1] - 1. They need not start at 0 or reach the end.
// - impel_rows(count, length), for rows of equal length. That is the fastest way.
// - impel_zip(begins, ends). Segment s is elements begins[s] to ends[s] - 1. Such segments may come
// in
//   any order and leave gaps, but must not overlap. This takes up to 50 more bytes of scratch for
//   each segment, and in a scan or a sort a byte for each element.
//
// Elements outside every segment are left alone. A segment that ends before it begins, overlaps
// another or passes the end of the input is a fault. `offsets` never overlaps what is written.
//
// The notes on scratch are for the library's own backends. Reproducible totals of floats, and
// plugins that only have the ten basic tasks, take up to five copies of the input.
#ifndef IMPEL_SEGMENTED_H
#define IMPEL_SEGMENTED_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// output[s] combines `initial` and the elements of segment s. Nothing overlaps `output`. Scratch:
// tile states.
IMPEL_CALL impel_status impel_segmented_reduce(const impel_policy *policy, impel_range input,
                                               impel_range offsets, impel_range output,
                                               impel_range initial, impel_op combine);

// indices[s] is where the first least element of segment s is, counted from the start of the
// segment. An empty segment gives 0. Nothing overlaps `indices`. Scratch: tile states.
IMPEL_CALL impel_status impel_segmented_min_element(const impel_policy *policy, impel_range input,
                                                    impel_range offsets, impel_range indices,
                                                    impel_op less);

// The same for the first greatest element.
IMPEL_CALL impel_status impel_segmented_max_element(const impel_policy *policy, impel_range input,
                                                    impel_range offsets, impel_range indices,
                                                    impel_op less);

// An inclusive scan of each segment. `output` may be `input`. Scratch: tile states.
IMPEL_CALL impel_status impel_segmented_inclusive_scan(const impel_policy *policy,
                                                       impel_range input, impel_range offsets,
                                                       impel_range output, impel_op combine);

// An exclusive scan of each segment, from `initial`, with the same aliasing and scratch.
IMPEL_CALL impel_status impel_segmented_exclusive_scan(const impel_policy *policy,
                                                       impel_range input, impel_range offsets,
                                                       impel_range output, impel_range initial,
                                                       impel_op combine);

// Sorts each segment stably, in place. Scratch: as for impel_sort, and none for short rows on a
// GPU.
IMPEL_CALL impel_status impel_segmented_sort(const impel_policy *policy, impel_range range,
                                             impel_range offsets, impel_op less);

// The same, each key with its value. No ranges overlap. Scratch: as for impel_sort_by_key.
IMPEL_CALL impel_status impel_segmented_sort_by_key(const impel_policy *policy, impel_range keys,
                                                    impel_range values, impel_range offsets,
                                                    impel_op less);

// Writes each segment of `input`, sorted, to the same place in `output`. The two do not overlap.
// Scratch: as for impel_segmented_sort of `output`.
IMPEL_CALL impel_status impel_segmented_sort_copy(const impel_policy *policy, impel_range input,
                                                  impel_range offsets, impel_range output,
                                                  impel_op less);

// The same, each key with its value. `keys_out` may be impel_discard, to get the values alone.
IMPEL_CALL impel_status impel_segmented_sort_by_key_copy(const impel_policy *policy,
                                                         impel_range keys, impel_range values,
                                                         impel_range offsets, impel_range keys_out,
                                                         impel_range values_out, impel_op less);

// Writes, where each segment is, the indices that put it in order. They count from the start of the
// segment. Nothing overlaps `indices`. Scratch: as for impel_argsort.
IMPEL_CALL impel_status impel_segmented_argsort(const impel_policy *policy, impel_range input,
                                                impel_range offsets, impel_range indices,
                                                impel_op less);

// Writes what the first `k` elements of each segment would be after sorting it. For the largest,
// pass IMPEL_GREATER. `output` is a matrix with a row of `k` elements for each segment. A segment
// with fewer elements leaves the end of its row alone. Nothing overlaps `output`. Scratch: up to
// two copies of the input, and far less if `k` is small beside the segments.
IMPEL_CALL impel_status impel_segmented_top_k(const impel_policy *policy, impel_range input,
                                              impel_range offsets, uint64_t k, impel_range output,
                                              impel_op less);

// The same with each key's value. To learn where in its row each key was, let the values be
// impel_tiled(impel_counting(uint32_t, 0, length), count).
IMPEL_CALL impel_status impel_segmented_top_k_by_key(const impel_policy *policy, impel_range keys,
                                                     impel_range values, impel_range offsets,
                                                     uint64_t k, impel_range keys_out,
                                                     impel_range values_out, impel_op less);

IMPEL_END_DECLARATIONS

#endif
