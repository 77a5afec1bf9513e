// Algorithms that keep some elements, in their order.
#ifndef IMPEL_SELECT_H
#define IMPEL_SELECT_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// Packs the elements for which `predicate` holds, and counts them. An output too short for them is
// a fault. Nothing overlaps an output. Scratch: tile states.
IMPEL_CALL impel_status impel_copy_if(const impel_policy *policy, impel_range input,
                                      impel_range output, impel_op predicate, impel_range count);

// Packs the elements that differ from `value` at the front, and counts them. The rest of the range
// is left alone. Scratch: at most a copy of the range, and tile states.
IMPEL_CALL impel_status impel_remove(const impel_policy *policy, impel_range range,
                                     impel_range value, impel_range count);

// The same for the elements for which `predicate` fails.
IMPEL_CALL impel_status impel_remove_if(const impel_policy *policy, impel_range range,
                                        impel_op predicate, impel_range count);

// impel_copy_if of the elements that differ from `value`, with the same aliasing and scratch.
IMPEL_CALL impel_status impel_remove_copy(const impel_policy *policy, impel_range input,
                                          impel_range output, impel_range value, impel_range count);

// impel_copy_if of the elements for which `predicate` fails, with the same aliasing and scratch.
IMPEL_CALL impel_status impel_remove_copy_if(const impel_policy *policy, impel_range input,
                                             impel_range output, impel_op predicate,
                                             impel_range count);

// Packs the first element of each run at the front, and counts the runs. A run goes on while
// equal(previous, element) holds. Scratch: at most a copy of the range, and tile states.
IMPEL_CALL impel_status impel_unique(const impel_policy *policy, impel_range range, impel_op equal,
                                     impel_range count);

// The same into `output`, as impel_copy_if does, with its aliasing and scratch.
IMPEL_CALL impel_status impel_unique_copy(const impel_policy *policy, impel_range input,
                                          impel_range output, impel_op equal, impel_range count);

// impel_unique of the keys, each with its value. The two do not overlap. Scratch: at most a copy of
// both, and tile states.
IMPEL_CALL impel_status impel_unique_by_key(const impel_policy *policy, impel_range keys,
                                            impel_range values, impel_op equal, impel_range count);

// The same into other ranges, as impel_copy_if does, with its aliasing and scratch.
IMPEL_CALL impel_status impel_unique_by_key_copy(const impel_policy *policy, impel_range keys,
                                                 impel_range values, impel_range keys_out,
                                                 impel_range values_out, impel_op equal,
                                                 impel_range count);

// Counts the runs. `count` does not overlap `input`. Scratch: tile states.
IMPEL_CALL impel_status impel_unique_count(const impel_policy *policy, impel_range input,
                                           impel_op equal, impel_range count);

// Writes the value and the length of each run of equal elements, and counts the runs. Outputs too
// short for them are a fault. Nothing overlaps an output. Scratch: tile states.
IMPEL_CALL impel_status impel_run_length_encode(const impel_policy *policy, impel_range input,
                                                impel_range values_out, impel_range lengths_out,
                                                impel_range count);

// Writes lengths[i] copies of each values[i]; `count` is their total, and its type must hold the
// output's length. A negative length or a short output is a fault. Nothing overlaps an output.
// Scratch: 8 bytes for each run, and tile states.
IMPEL_CALL impel_status impel_run_length_decode(const impel_policy *policy, impel_range values,
                                                impel_range lengths, impel_range output,
                                                impel_range count);

IMPEL_END_DECLARATIONS

#endif
