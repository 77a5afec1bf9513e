// Merging and set operations on sorted ranges.
#ifndef IMPEL_MERGE_H
#define IMPEL_MERGE_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// Merges two sorted ranges; of equal elements, those of `first` come first. Neither overlaps
// `output`. Scratch: tile states.
IMPEL_CALL impel_status impel_merge(const impel_policy *policy, impel_range first,
                                    impel_range second, impel_range output, impel_op less);

// The same, each key with its value.
IMPEL_CALL impel_status impel_merge_by_key(const impel_policy *policy, impel_range first_keys,
                                           impel_range second_keys, impel_range first_values,
                                           impel_range second_values, impel_range keys_out,
                                           impel_range values_out, impel_op less);

// The set operations count their results. If a key is m times in `first` and n times in `second`,
// the union has all m and then the last n - m of `second`. A short output is a fault. Nothing
// overlaps an output. Scratch: tile states.
IMPEL_CALL impel_status impel_set_union(const impel_policy *policy, impel_range first,
                                        impel_range second, impel_range output, impel_op less,
                                        impel_range count);

// The first min(m, n) of `first`, with the aliasing and scratch of impel_set_union.
IMPEL_CALL impel_status impel_set_intersection(const impel_policy *policy, impel_range first,
                                               impel_range second, impel_range output,
                                               impel_op less, impel_range count);

// The last m - n of `first`, with the aliasing and scratch of impel_set_union.
IMPEL_CALL impel_status impel_set_difference(const impel_policy *policy, impel_range first,
                                             impel_range second, impel_range output, impel_op less,
                                             impel_range count);

// The last m - n of `first`, or the last n - m of `second`, with the aliasing and scratch of
// impel_set_union.
IMPEL_CALL impel_status impel_set_symmetric_difference(const impel_policy *policy,
                                                       impel_range first, impel_range second,
                                                       impel_range output, impel_op less,
                                                       impel_range count);

// impel_set_union of the keys, each with its value.
IMPEL_CALL impel_status impel_set_union_by_key(const impel_policy *policy, impel_range first_keys,
                                               impel_range second_keys, impel_range first_values,
                                               impel_range second_values, impel_range keys_out,
                                               impel_range values_out, impel_op less,
                                               impel_range count);

// impel_set_intersection of the keys, each with its value.
IMPEL_CALL impel_status impel_set_intersection_by_key(const impel_policy *policy,
                                                      impel_range first_keys,
                                                      impel_range second_keys,
                                                      impel_range first_values,
                                                      impel_range keys_out, impel_range values_out,
                                                      impel_op less, impel_range count);

// impel_set_difference of the keys, each with its value.
IMPEL_CALL impel_status impel_set_difference_by_key(const impel_policy *policy,
                                                    impel_range first_keys, impel_range second_keys,
                                                    impel_range first_values, impel_range keys_out,
                                                    impel_range values_out, impel_op less,
                                                    impel_range count);

// impel_set_symmetric_difference of the keys, each with its value.
IMPEL_CALL impel_status impel_set_symmetric_difference_by_key(
    const impel_policy *policy, impel_range first_keys, impel_range second_keys,
    impel_range first_values, impel_range second_values, impel_range keys_out,
    impel_range values_out, impel_op less, impel_range count);

IMPEL_END_DECLARATIONS

#endif
