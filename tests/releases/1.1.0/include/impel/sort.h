// Sorting, and selection by rank. All sorts are stable: equal elements keep their original order.
//
// The rules that all algorithms share, and terms such as "scratch" and "tile", are in impel.h.
#ifndef IMPEL_SORT_H
#define IMPEL_SORT_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// Sorts `range` in place, in the order `less`. The sort is stable.
//
// It is a radix sort if the order is IMPEL_LESS or IMPEL_GREATER, or is built from those with
// impel_by, impel_by_bits or impel_by_columns. The keys of a radix sort may be numbers, zips or
// structs, and a struct's fields may be arrays, such as strings of a fixed width. Any other order
// gets a comparison sort, which is slower.
//
// Scratch, as an upper bound:
//
// - About the size of `range`, or twice that if `range` is a view.
// - With impel_by, or with keys of several columns, add two arrays of keys. Under impel_by, a GPU
//   may do without them for elements of up to 16 bytes.
// - If those keys have more than 64 bits, also add 30 bytes for each element.
IMPEL_CALL impel_status impel_sort(const impel_policy *policy, impel_range range, impel_op less);

// Another name for impel_sort, which is already stable: sorts `range` in place, in the order
// `less`.
//
// Scratch: what impel_sort needs.
IMPEL_CALL impel_status impel_stable_sort(const impel_policy *policy, impel_range range,
                                          impel_op less);

// Sorts `keys` in place, in the order `less`, and moves each element of `values` along with its
// key. The sort is stable.
//
// `keys` and `values` must not overlap. Scratch: what impel_sort needs, counting both the keys and
// the values. Values of more than 16 bytes instead need one copy, plus two indices for each value.
IMPEL_CALL impel_status impel_sort_by_key(const impel_policy *policy, impel_range keys,
                                          impel_range values, impel_op less);

// Another name for impel_sort_by_key, which is already stable: sorts `keys` in place, and moves
// each element of `values` along with its key.
//
// `keys` and `values` must not overlap. Scratch: what impel_sort_by_key needs.
IMPEL_CALL impel_status impel_stable_sort_by_key(const impel_policy *policy, impel_range keys,
                                                 impel_range values, impel_op less);

// Writes the elements of `input` to `output`, stably sorted in the order `less`. `input` is left
// unchanged.
//
// The two ranges must not overlap. Scratch: what impel_sort would need for `output`.
IMPEL_CALL impel_status impel_sort_copy(const impel_policy *policy, impel_range input,
                                        impel_range output, impel_op less);

// Writes `keys` to `keys_out`, stably sorted in the order `less`, and writes each key's value to
// the matching position of `values_out`. The inputs are left unchanged. To get only the values,
// pass impel_discard() as `keys_out`.
//
// No output may overlap an input or the other output. Scratch: what impel_sort_by_key would need
// for the outputs.
IMPEL_CALL impel_status impel_sort_by_key_copy(const impel_policy *policy, impel_range keys,
                                               impel_range values, impel_range keys_out,
                                               impel_range values_out, impel_op less);

// Writes to `result` whether `input` is in the order `less`, which means that no element is less
// than the one before it.
//
// `result` must not overlap `input`. Scratch: a few words.
IMPEL_CALL impel_status impel_is_sorted(const impel_policy *policy, impel_range input,
                                        impel_op less, impel_range result);

// Writes to `index` the position of the first element that is less than the one before it, or the
// length of `input` if all of it is in the order `less`.
//
// `index` must not overlap `input`. Scratch: a few words.
IMPEL_CALL impel_status impel_is_sorted_until(const impel_policy *policy, impel_range input,
                                              impel_op less, impel_range index);

// Writes the indices that would sort `input` stably in the order `less`, so that input[indices[0]]
// is the smallest element. `input` is left unchanged.
//
// The two ranges must not overlap. Scratch: two copies of the keys, one copy of `indices` (two if
// it is a view), and a few words per tile.
IMPEL_CALL impel_status impel_argsort(const impel_policy *policy, impel_range input,
                                      impel_range indices, impel_op less);

// Writes the k smallest elements of `input` to `output`, in sorted order. They are the first k that
// a stable sort by `less` would give. For the k largest, pass IMPEL_GREATER.
//
// k is the length of `output`, or the length of `input` if that is shorter. `count` receives k.
//
// No two of the ranges may overlap. Scratch: up to two copies of `input`, even though few elements
// are sorted.
IMPEL_CALL impel_status impel_top_k(const impel_policy *policy, impel_range input,
                                    impel_range output, impel_op less, impel_range count);

// Writes the k smallest `keys` to `keys_out`, in sorted order, and their values to `values_out`.
// They are the first k that a stable sort by `less` would give. For the k largest, pass
// IMPEL_GREATER.
//
// k is the length of `keys_out`, or that of `values_out` if `keys_out` is impel_discard(). If there
// are fewer keys than that, k is their number. `count` receives k.
//
// No output may overlap an input or another output. Scratch: up to two copies of the keys and
// values.
IMPEL_CALL impel_status impel_top_k_by_key(const impel_policy *policy, impel_range keys,
                                           impel_range values, impel_range keys_out,
                                           impel_range values_out, impel_op less,
                                           impel_range count);

// Reorders `range` in place, so that position `nth` holds the element that a sort by `less` would
// put there. No element before it is greater, and no element after it is less. `nth` may equal the
// length of `range`, but must not exceed it.
//
// Scratch: up to three copies of `range`, even though few elements are sorted.
IMPEL_CALL impel_status impel_nth_element(const impel_policy *policy, impel_range range,
                                          uint64_t nth, impel_op less);

IMPEL_END_DECLARATIONS

#endif
