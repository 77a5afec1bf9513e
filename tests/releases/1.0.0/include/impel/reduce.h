// Algorithms that combine many elements into one.
#ifndef IMPEL_REDUCE_H
#define IMPEL_REDUCE_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// Combines `initial` and then the elements, in order. `result` may be `initial`, but does not
// overlap `input`. Scratch: tile states.
IMPEL_CALL impel_status impel_reduce(const impel_policy *policy, impel_range input,
                                     impel_range initial, impel_op combine, impel_range result);

// Writes the first key and the total of each run, which goes on while equal(previous key, key)
// holds, and counts the runs. Outputs too short for them are a fault. No output overlaps an input.
// Scratch: tile states, and a total for each element if floats must be reproducible.
IMPEL_CALL impel_status impel_reduce_by_key(const impel_policy *policy, impel_range keys,
                                            impel_range values, impel_range keys_out,
                                            impel_range values_out, impel_op equal,
                                            impel_op combine, impel_range count);

// impel_reduce of op(input[i]), with the same aliasing and scratch.
IMPEL_CALL impel_status impel_transform_reduce(const impel_policy *policy, impel_range input,
                                               impel_op op, impel_range initial, impel_op combine,
                                               impel_range result);

// impel_reduce of multiply(first[i], second[i]), with the same aliasing and scratch. A built-in
// `multiply` works in the total's type if that holds both inputs.
IMPEL_CALL impel_status impel_inner_product(const impel_policy *policy, impel_range first,
                                            impel_range second, impel_range initial,
                                            impel_op combine, impel_op multiply,
                                            impel_range result);

// Counts the elements that equal `value`. `count` does not overlap `input`. Scratch: tile states.
IMPEL_CALL impel_status impel_count(const impel_policy *policy, impel_range input,
                                    impel_range value, impel_range count);

// Counts the elements for which `predicate` holds. `count` does not overlap `input`. Scratch: tile
// states.
IMPEL_CALL impel_status impel_count_if(const impel_policy *policy, impel_range input,
                                       impel_op predicate, impel_range count);

// The index of the first least element. `index` does not overlap `input`. Scratch: tile states.
IMPEL_CALL impel_status impel_min_element(const impel_policy *policy, impel_range input,
                                          impel_op less, impel_range index);

// The index of the first greatest element. `index` does not overlap `input`. Scratch: tile states.
IMPEL_CALL impel_status impel_max_element(const impel_policy *policy, impel_range input,
                                          impel_op less, impel_range index);

// Both of those, in one pass. No ranges overlap. Scratch: tile states.
IMPEL_CALL impel_status impel_minmax_element(const impel_policy *policy, impel_range input,
                                             impel_op less, impel_range min_index,
                                             impel_range max_index);

IMPEL_END_DECLARATIONS

#endif
