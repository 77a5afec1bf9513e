// Stream compaction: algorithms that keep some elements and drop the others. The elements that are
// kept stay in their original order.
//
// The rules that all algorithms share, and terms such as "scratch" and "fault", are in impel.h.
#ifndef IMPEL_SELECT_H
#define IMPEL_SELECT_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// Copies the elements of `input` for which `predicate` is true to the front of `output`, and writes
// their number to `count`. An `output` that is too short for them is a fault.
//
// No two of the ranges may overlap. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_copy_if(const impel_policy *policy, impel_range input,
                                      impel_range output, impel_op predicate, impel_range count);

// Removes the elements that equal `value`, in place. The other elements move to the front of
// `range`, and `count` receives their number. The rest of `range` is left unchanged.
//
// `count` must not overlap `range`. Scratch: at most a copy of `range`, plus a few words per tile.
IMPEL_CALL impel_status impel_remove(const impel_policy *policy, impel_range range,
                                     impel_range value, impel_range count);

// Removes the elements for which `predicate` is true, in place. The other elements move to the
// front of `range`, and `count` receives their number. The rest of `range` is left unchanged.
//
// `count` must not overlap `range`. Scratch: at most a copy of `range`, plus a few words per tile.
IMPEL_CALL impel_status impel_remove_if(const impel_policy *policy, impel_range range,
                                        impel_op predicate, impel_range count);

// Copies the elements of `input` that differ from `value` to the front of `output`, and writes
// their number to `count`. An `output` that is too short for them is a fault.
//
// No two of `input`, `output` and `count` may overlap. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_remove_copy(const impel_policy *policy, impel_range input,
                                          impel_range output, impel_range value, impel_range count);

// Copies the elements of `input` for which `predicate` is false to the front of `output`, and
// writes their number to `count`. An `output` that is too short for them is a fault.
//
// No two of the ranges may overlap. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_remove_copy_if(const impel_policy *policy, impel_range input,
                                             impel_range output, impel_op predicate,
                                             impel_range count);

// Removes adjacent duplicates, in place. The first element of each run moves to the front of
// `range`, and `count` receives the number of runs. A run continues while equal(previous element,
// element) is true.
//
// `count` must not overlap `range`. Scratch: at most a copy of `range`, plus a few words per tile.
IMPEL_CALL impel_status impel_unique(const impel_policy *policy, impel_range range, impel_op equal,
                                     impel_range count);

// Copies the first element of each run in `input` to the front of `output`, and writes the number
// of runs to `count`. A run continues while equal(previous element, element) is true. An `output`
// that is too short for the runs is a fault.
//
// No two of the ranges may overlap. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_unique_copy(const impel_policy *policy, impel_range input,
                                          impel_range output, impel_op equal, impel_range count);

// Removes adjacent duplicate keys and their values, in place. The first key of each run moves to
// the front of `keys`, and its value to the front of `values`. `count` receives the number of runs.
// A run continues while equal(previous key, key) is true.
//
// No two of the ranges may overlap. Scratch: at most a copy of `keys` and of `values`, plus a few
// words per tile.
IMPEL_CALL impel_status impel_unique_by_key(const impel_policy *policy, impel_range keys,
                                            impel_range values, impel_op equal, impel_range count);

// Copies the first key of each run in `keys` to `keys_out`, and its value to `values_out`. `count`
// receives the number of runs. A run continues while equal(previous key, key) is true. An output
// that is too short for the runs is a fault.
//
// No output may overlap an input or another output. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_unique_by_key_copy(const impel_policy *policy, impel_range keys,
                                                 impel_range values, impel_range keys_out,
                                                 impel_range values_out, impel_op equal,
                                                 impel_range count);

// Writes to `count` the number of runs in `input`. A run continues while equal(previous element,
// element) is true.
//
// `count` must not overlap `input`. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_unique_count(const impel_policy *policy, impel_range input,
                                           impel_op equal, impel_range count);

// Finds the runs of adjacent equal elements in `input`. `values_out` receives the value of each
// run, `lengths_out` the length of each run, and `count` the number of runs. An output that is too
// short for the runs is a fault.
//
// No two of the ranges may overlap. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_run_length_encode(const impel_policy *policy, impel_range input,
                                                impel_range values_out, impel_range lengths_out,
                                                impel_range count);

// Writes lengths[i] copies of each values[i] to `output`, one run after another. `count` receives
// the sum of the lengths, and its type must be able to hold the length of `output`. A negative
// length is a fault, as is a sum that does not fit `output` or `count`.
//
// No output may overlap an input or the other output. Scratch: 8 bytes for each run, plus a few
// words per tile.
IMPEL_CALL impel_status impel_run_length_decode(const impel_policy *policy, impel_range values,
                                                impel_range lengths, impel_range output,
                                                impel_range count);

IMPEL_END_DECLARATIONS

#endif
