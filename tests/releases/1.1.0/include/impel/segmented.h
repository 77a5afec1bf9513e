// Algorithms that work on many segments of a range at once, such as the rows of a matrix.
//
// The argument `offsets` says where the segments are, in one of three forms:
//
// - A range of any integer type, with one more element than there are segments. Segment s is the
//   elements from offsets[s] up to but not including offsets[s + 1]. The offsets need not start at
//   0 or reach the end of the input.
// - `impel_rows(count, length)`, for rows of equal length. This is the fastest form.
// - `impel_zip(begins, ends)`. Segment s is the elements from begins[s] up to but not including
//   ends[s]. Such segments may come in any order and leave gaps, but must not overlap. This form
//   needs more scratch: up to 50 bytes for each segment, and in a scan or a sort also a byte for
//   each element.
//
// Elements outside every segment are left unchanged. It is a fault if a segment ends before it
// begins, overlaps another, or passes the end of the input. `offsets` must never overlap a range
// that the call writes.
//
// The scratch sizes in this header are those of Impel's own backends. A call needs up to five
// copies of its input if it totals floats under a reproducible policy, or if it runs on a plugin
// that implements only the ten basic tasks of task.h.
//
// The rules that all algorithms share, and terms such as "scratch" and "fault", are in impel.h.
#ifndef IMPEL_SEGMENTED_H
#define IMPEL_SEGMENTED_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// Reduces each segment of `input`: output[s] combines `initial` and then the elements of segment s.
// An empty segment gives `initial`.
//
// `output` must not overlap `input` or `offsets`. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_segmented_reduce(const impel_policy *policy, impel_range input,
                                               impel_range offsets, impel_range output,
                                               impel_range initial, impel_op combine);

// Finds the smallest element of each segment of `input`, in the order `less`. indices[s] receives
// its position, counted from the start of segment s. A tie goes to the first element, and an empty
// segment gives 0.
//
// `indices` must not overlap `input` or `offsets`. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_segmented_min_element(const impel_policy *policy, impel_range input,
                                                    impel_range offsets, impel_range indices,
                                                    impel_op less);

// Finds the largest element of each segment of `input`, in the order `less`. indices[s] receives
// its position, counted from the start of segment s. A tie goes to the first element, and an empty
// segment gives 0.
//
// `indices` must not overlap `input` or `offsets`. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_segmented_max_element(const impel_policy *policy, impel_range input,
                                                    impel_range offsets, impel_range indices,
                                                    impel_op less);

// Writes an inclusive scan of each segment: output[i] combines the elements of `input` from the
// start of its segment through input[i].
//
// `output` may be `input`. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_segmented_inclusive_scan(const impel_policy *policy,
                                                       impel_range input, impel_range offsets,
                                                       impel_range output, impel_op combine);

// Writes an exclusive scan of each segment: output[i] combines `initial` and then the elements of
// its segment that come before input[i].
//
// `output` may be `input`. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_segmented_exclusive_scan(const impel_policy *policy,
                                                       impel_range input, impel_range offsets,
                                                       impel_range output, impel_range initial,
                                                       impel_op combine);

// Sorts each segment of `range` in place, in the order `less`. The sort is stable.
//
// `offsets` must not overlap `range`. Scratch: what impel_sort needs, or none for short rows on a
// GPU.
IMPEL_CALL impel_status impel_segmented_sort(const impel_policy *policy, impel_range range,
                                             impel_range offsets, impel_op less);

// Sorts each segment of `keys` in place, in the order `less`, and moves each element of `values`
// along with its key. The sort is stable.
//
// No two of the ranges may overlap. Scratch: what impel_sort_by_key needs.
IMPEL_CALL impel_status impel_segmented_sort_by_key(const impel_policy *policy, impel_range keys,
                                                    impel_range values, impel_range offsets,
                                                    impel_op less);

// Writes each segment of `input`, stably sorted in the order `less`, to the same positions in
// `output`. `input` is left unchanged.
//
// `output` must not overlap `input` or `offsets`. Scratch: what impel_segmented_sort would need for
// `output`.
IMPEL_CALL impel_status impel_segmented_sort_copy(const impel_policy *policy, impel_range input,
                                                  impel_range offsets, impel_range output,
                                                  impel_op less);

// Writes each segment of `keys`, stably sorted in the order `less`, to the same positions in
// `keys_out`, and writes each key's value to `values_out`. The inputs are left unchanged. To get
// only the values, pass impel_discard() as `keys_out`.
//
// No output may overlap an input or the other output. Scratch: what impel_segmented_sort_by_key
// would need for the outputs.
IMPEL_CALL impel_status impel_segmented_sort_by_key_copy(const impel_policy *policy,
                                                         impel_range keys, impel_range values,
                                                         impel_range offsets, impel_range keys_out,
                                                         impel_range values_out, impel_op less);

// For each segment of `input`, writes the indices that would sort it stably in the order `less`.
// They go to the segment's own positions in `indices`, and count from the start of the segment.
//
// `indices` must not overlap `input` or `offsets`. Scratch: what impel_argsort needs.
IMPEL_CALL impel_status impel_segmented_argsort(const impel_policy *policy, impel_range input,
                                                impel_range offsets, impel_range indices,
                                                impel_op less);

// Writes the `k` smallest elements of each segment of `input`, in sorted order. They are the first
// `k` that a stable sort by `less` would give. For the largest, pass IMPEL_GREATER.
//
// `output` is a matrix with one row of `k` elements for each segment. If a segment has fewer than
// `k` elements, the end of its row is left unchanged.
//
// `output` must not overlap `input` or `offsets`. Scratch: up to two copies of `input`, and far
// less if `k` is small compared with the segments.
IMPEL_CALL impel_status impel_segmented_top_k(const impel_policy *policy, impel_range input,
                                              impel_range offsets, uint64_t k, impel_range output,
                                              impel_op less);

// Writes the `k` smallest keys of each segment to `keys_out`, in sorted order, and their values to
// `values_out`. For the largest, pass IMPEL_GREATER.
//
// Each output is a matrix with one row of `k` elements for each segment. If a segment has fewer
// than `k` elements, the end of its rows is left unchanged. To learn where each key was in its row
// of `impel_rows(count, length)`, pass these `values`:
//
//     impel_tiled(impel_counting(uint32_t, 0, length), count)
//
// No output may overlap an input or the other output. Scratch: up to two copies of the keys and
// values, and far less if `k` is small compared with the segments.
IMPEL_CALL impel_status impel_segmented_top_k_by_key(const impel_policy *policy, impel_range keys,
                                                     impel_range values, impel_range offsets,
                                                     uint64_t k, impel_range keys_out,
                                                     impel_range values_out, impel_op less);

IMPEL_END_DECLARATIONS

#endif
