// Merges and set operations. Both inputs must be sorted in the order `less`, and the output is too.
//
// The inputs of a set operation may hold duplicates. Two elements count as equal if neither is less
// than the other.
//
// The rules that all algorithms share, and terms such as "scratch" and "fault", are in impel.h.
#ifndef IMPEL_MERGE_H
#define IMPEL_MERGE_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// Merges the sorted ranges `first` and `second` into `output`. Among equal elements, those of
// `first` come first.
//
// `output` must not overlap either input. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_merge(const impel_policy *policy, impel_range first,
                                    impel_range second, impel_range output, impel_op less);

// Merges the sorted ranges `first_keys` and `second_keys` into `keys_out`, and writes each key's
// value to the matching position of `values_out`. Among equal keys, those of `first_keys` come
// first.
//
// No output may overlap an input or the other output. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_merge_by_key(const impel_policy *policy, impel_range first_keys,
                                           impel_range second_keys, impel_range first_values,
                                           impel_range second_values, impel_range keys_out,
                                           impel_range values_out, impel_op less);

// Writes to `output` the elements that are in either of the sorted ranges `first` and `second`, and
// writes their number to `count`. An `output` that is too short is a fault.
//
// If an element occurs m times in `first` and n times in `second`, the result has all m from
// `first`, followed by the last n - m from `second` if n is greater.
//
// No output may overlap an input or the other output. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_set_union(const impel_policy *policy, impel_range first,
                                        impel_range second, impel_range output, impel_op less,
                                        impel_range count);

// Writes to `output` the elements that are in both of the sorted ranges `first` and `second`, and
// writes their number to `count`. An `output` that is too short is a fault.
//
// If an element occurs m times in `first` and n times in `second`, the result has the first min(m,
// n) from `first`.
//
// No output may overlap an input or the other output. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_set_intersection(const impel_policy *policy, impel_range first,
                                               impel_range second, impel_range output,
                                               impel_op less, impel_range count);

// Writes to `output` the elements of the sorted range `first` that are not in the sorted range
// `second`, and writes their number to `count`. An `output` that is too short is a fault.
//
// If an element occurs m times in `first` and n times in `second`, the result has the last m - n
// from `first` if m is greater, and otherwise none.
//
// No output may overlap an input or the other output. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_set_difference(const impel_policy *policy, impel_range first,
                                             impel_range second, impel_range output, impel_op less,
                                             impel_range count);

// Writes to `output` the elements that are in only one of the sorted ranges `first` and `second`,
// and writes their number to `count`. An `output` that is too short is a fault.
//
// If an element occurs m times in `first` and n times in `second`, the result has the last m - n
// from `first` if m is greater, or the last n - m from `second` if n is greater.
//
// No output may overlap an input or the other output. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_set_symmetric_difference(const impel_policy *policy,
                                                       impel_range first, impel_range second,
                                                       impel_range output, impel_op less,
                                                       impel_range count);

// Writes the union of the sorted ranges `first_keys` and `second_keys` to `keys_out`, each key's
// value to `values_out`, and the number of keys to `count`. Duplicate keys are treated as in
// impel_set_union. An output that is too short is a fault.
//
// No output may overlap an input or another output. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_set_union_by_key(const impel_policy *policy, impel_range first_keys,
                                               impel_range second_keys, impel_range first_values,
                                               impel_range second_values, impel_range keys_out,
                                               impel_range values_out, impel_op less,
                                               impel_range count);

// Writes the intersection of the sorted ranges `first_keys` and `second_keys` to `keys_out`, each
// key's value from `first_values` to `values_out`, and the number of keys to `count`. Duplicate
// keys are treated as in impel_set_intersection. An output that is too short is a fault.
//
// No output may overlap an input or another output. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_set_intersection_by_key(const impel_policy *policy,
                                                      impel_range first_keys,
                                                      impel_range second_keys,
                                                      impel_range first_values,
                                                      impel_range keys_out, impel_range values_out,
                                                      impel_op less, impel_range count);

// Writes the keys of the sorted range `first_keys` that are not in the sorted range `second_keys`
// to `keys_out`, their values to `values_out`, and their number to `count`. Duplicate keys are
// treated as in impel_set_difference. An output that is too short is a fault.
//
// No output may overlap an input or another output. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_set_difference_by_key(const impel_policy *policy,
                                                    impel_range first_keys, impel_range second_keys,
                                                    impel_range first_values, impel_range keys_out,
                                                    impel_range values_out, impel_op less,
                                                    impel_range count);

// Writes the keys that are in only one of the sorted ranges `first_keys` and `second_keys` to
// `keys_out`, their values to `values_out`, and their number to `count`. Duplicate keys are treated
// as in impel_set_symmetric_difference. An output that is too short is a fault.
//
// No output may overlap an input or another output. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_set_symmetric_difference_by_key(
    const impel_policy *policy, impel_range first_keys, impel_range second_keys,
    impel_range first_values, impel_range second_values, impel_range keys_out,
    impel_range values_out, impel_op less, impel_range count);

IMPEL_END_DECLARATIONS

#endif
