// Reductions: algorithms that combine many elements into one.
//
// The rules that all algorithms share, and terms such as "scratch" and "tile", are in impel.h.
#ifndef IMPEL_REDUCE_H
#define IMPEL_REDUCE_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// Combines `initial` and then all elements of `input`, in that order, and writes the total to
// `result`. `combine` must be associative. An empty input gives `initial`.
//
// `result` may be `initial`, but must not overlap `input`. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_reduce(const impel_policy *policy, impel_range input,
                                     impel_range initial, impel_op combine, impel_range result);

// Reduces the `values` of each run of equal `keys` with `combine`. A run is a stretch of adjacent
// keys, and continues while equal(previous key, key) is true.
//
// `keys_out` receives the first key of each run, `values_out` the total of each run, and `count`
// the number of runs. An output that is too short for the runs is a fault.
//
// No output may overlap an input or another output. Scratch: a few words per tile. If the totals
// hold floats and the policy is reproducible, add one total for each element.
IMPEL_CALL impel_status impel_reduce_by_key(const impel_policy *policy, impel_range keys,
                                            impel_range values, impel_range keys_out,
                                            impel_range values_out, impel_op equal,
                                            impel_op combine, impel_range count);

// Combines `initial` and then op(input[i]) for every i, in that order, and writes the total to
// `result`. `combine` must be associative.
//
// `result` may be `initial`, but must not overlap `input`. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_transform_reduce(const impel_policy *policy, impel_range input,
                                               impel_op op, impel_range initial, impel_op combine,
                                               impel_range result);

// Combines `initial` and then multiply(first[i], second[i]) for every i, in that order, and writes
// the total to `result`. IMPEL_PLUS and IMPEL_MULTIPLIES give the dot product. A built-in
// `multiply` computes in the total's type, if that type holds every value of both inputs.
//
// `result` may be `initial`, but must not overlap `first` or `second`. Scratch: a few words per
// tile.
IMPEL_CALL impel_status impel_inner_product(const impel_policy *policy, impel_range first,
                                            impel_range second, impel_range initial,
                                            impel_op combine, impel_op multiply,
                                            impel_range result);

// Writes to `count` the number of elements of `input` that equal `value`.
//
// `count` must not overlap `input`. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_count(const impel_policy *policy, impel_range input,
                                    impel_range value, impel_range count);

// Writes to `count` the number of elements of `input` for which `predicate` is true.
//
// `count` must not overlap `input`. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_count_if(const impel_policy *policy, impel_range input,
                                       impel_op predicate, impel_range count);

// Writes to `index` the position of the smallest element of `input`, in the order `less`. If
// several are equally small, it gives the first. An empty input gives 0.
//
// `index` must not overlap `input`. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_min_element(const impel_policy *policy, impel_range input,
                                          impel_op less, impel_range index);

// Writes to `index` the position of the largest element of `input`, in the order `less`. If several
// are equally large, it gives the first. An empty input gives 0.
//
// `index` must not overlap `input`. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_max_element(const impel_policy *policy, impel_range input,
                                          impel_op less, impel_range index);

// Finds the smallest and the largest element of `input` in one pass, in the order `less`, and
// writes their positions to `min_index` and `max_index`. For both, a tie goes to the first element.
//
// No two of the ranges may overlap. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_minmax_element(const impel_policy *policy, impel_range input,
                                             impel_op less, impel_range min_index,
                                             impel_range max_index);

IMPEL_END_DECLARATIONS

#endif
