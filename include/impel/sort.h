// Sorting and selection by rank. All sorts are stable.
#ifndef IMPEL_SORT_H
#define IMPEL_SORT_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// Sorts in place.
//
// It is a radix sort if the order is made of IMPEL_LESS and IMPEL_GREATER, also through impel_by,
// impel_by_bits and impel_by_columns. The keys may then be numbers, zips, or structs, whose fields
// may be arrays such as strings of a fixed width. Any other order makes it a merge sort.
//
// Scratch: about the size of `range`. Twice that if `range` is a view. With impel_by, or keys of
// several columns, add two arrays of keys. If those keys have over 64 bits, add 30 bytes an
// element.
IMPEL_CALL impel_status impel_sort(const impel_policy *policy, impel_range range, impel_op less);

// The same as impel_sort.
IMPEL_CALL impel_status impel_stable_sort(const impel_policy *policy, impel_range range,
                                          impel_op less);

// impel_sort of the keys, each with its value. The two do not overlap. Scratch: as for impel_sort,
// for both; values of over 16 bytes take one copy and two indices each.
IMPEL_CALL impel_status impel_sort_by_key(const impel_policy *policy, impel_range keys,
                                          impel_range values, impel_op less);

// The same as impel_sort_by_key.
IMPEL_CALL impel_status impel_stable_sort_by_key(const impel_policy *policy, impel_range keys,
                                                 impel_range values, impel_op less);

// Writes what impel_sort would make of `input`, which is left as it is. The two do not overlap.
// Scratch: as for impel_sort of `output`.
IMPEL_CALL impel_status impel_sort_copy(const impel_policy *policy, impel_range input,
                                        impel_range output, impel_op less);

// The same for impel_sort_by_key. `keys_out` may be impel_discard, to get the values alone.
IMPEL_CALL impel_status impel_sort_by_key_copy(const impel_policy *policy, impel_range keys,
                                               impel_range values, impel_range keys_out,
                                               impel_range values_out, impel_op less);

// Whether no element is less than the one before it. `result` does not overlap `input`. Scratch: a
// few words.
IMPEL_CALL impel_status impel_is_sorted(const impel_policy *policy, impel_range input,
                                        impel_op less, impel_range result);

// The index of the first element that is less than the one before it. `index` does not overlap
// `input`. Scratch: a few words.
IMPEL_CALL impel_status impel_is_sorted_until(const impel_policy *policy, impel_range input,
                                              impel_op less, impel_range index);

// Writes the indices that put `input` in order. The two do not overlap. Scratch: two copies of the
// keys, one of the indices (two if they are a view), and tile states.
IMPEL_CALL impel_status impel_argsort(const impel_policy *policy, impel_range input,
                                      impel_range indices, impel_op less);

// Writes what the first k elements would be after impel_sort, where k is the length of `output`, or
// that of `input` if it is shorter; `count` is k. For the largest, pass IMPEL_GREATER. Nothing
// overlaps an output. Scratch: up to two copies of the input, though few elements are sorted.
IMPEL_CALL impel_status impel_top_k(const impel_policy *policy, impel_range input,
                                    impel_range output, impel_op less, impel_range count);

// The same with each key's value. k is the length of `keys_out`, or of `values_out` if the keys are
// discarded.
IMPEL_CALL impel_status impel_top_k_by_key(const impel_policy *policy, impel_range keys,
                                           impel_range values, impel_range keys_out,
                                           impel_range values_out, impel_op less,
                                           impel_range count);

// Puts at `nth` the element that impel_sort would, with none greater before it and none less after
// it. `nth` may be the length, but no more. Scratch: three copies of the range, though few elements
// are sorted.
IMPEL_CALL impel_status impel_nth_element(const impel_policy *policy, impel_range range,
                                          uint64_t nth, impel_op less);

IMPEL_END_DECLARATIONS

#endif
