// Algorithms that find or test elements, and binary searches of sorted ranges.
//
// The rules that all algorithms share, and terms such as "scratch", are in impel.h.
#ifndef IMPEL_SEARCH_H
#define IMPEL_SEARCH_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// Writes to `index` the position of the first element of `input` that equals `value`, or the length
// of `input` if there is none. The search stops reading soon after it finds a match.
//
// `index` must not overlap `input`. Scratch: a few words.
IMPEL_CALL impel_status impel_find(const impel_policy *policy, impel_range input, impel_range value,
                                   impel_range index);

// Writes to `index` the position of the first element for which `predicate` is true, or the length
// of `input` if there is none. The search stops reading soon after it finds a match.
//
// `index` must not overlap `input`. Scratch: a few words.
IMPEL_CALL impel_status impel_find_if(const impel_policy *policy, impel_range input,
                                      impel_op predicate, impel_range index);

// Writes to `index` the position of the first element for which `predicate` is false, or the length
// of `input` if there is none. The search stops reading soon after it finds a match.
//
// `index` must not overlap `input`. Scratch: a few words.
IMPEL_CALL impel_status impel_find_if_not(const impel_policy *policy, impel_range input,
                                          impel_op predicate, impel_range index);

// Writes to `result` whether `predicate` is true for every element of `input`. An empty input gives
// true. `result` may be a bool or any number. Reading stops soon after the answer is known.
//
// `result` must not overlap `input`. Scratch: a few words.
IMPEL_CALL impel_status impel_all_of(const impel_policy *policy, impel_range input,
                                     impel_op predicate, impel_range result);

// Writes to `result` whether `predicate` is true for at least one element of `input`. An empty
// input gives false. `result` may be a bool or any number. Reading stops soon after the answer is
// known.
//
// `result` must not overlap `input`. Scratch: a few words.
IMPEL_CALL impel_status impel_any_of(const impel_policy *policy, impel_range input,
                                     impel_op predicate, impel_range result);

// Writes to `result` whether `predicate` is false for every element of `input`. An empty input
// gives true. `result` may be a bool or any number. Reading stops soon after the answer is known.
//
// `result` must not overlap `input`. Scratch: a few words.
IMPEL_CALL impel_status impel_none_of(const impel_policy *policy, impel_range input,
                                      impel_op predicate, impel_range result);

// Writes to `result` whether equal(first[i], second[i]) is true for every i. The two inputs must
// have the same length.
//
// `result` must not overlap either input. Scratch: a few words.
IMPEL_CALL impel_status impel_equal(const impel_policy *policy, impel_range first,
                                    impel_range second, impel_op equal, impel_range result);

// Writes to `index` the first i for which equal(first[i], second[i]) is false, or the inputs'
// length if there is none. The two inputs must have the same length, so shorten a longer one with
// impel_slice.
//
// `index` must not overlap either input. Scratch: a few words.
IMPEL_CALL impel_status impel_mismatch(const impel_policy *policy, impel_range first,
                                       impel_range second, impel_op equal, impel_range index);

// Searches `sorted` for each value in `needles`. indices[i] receives the position of the first
// element that is not less than needles[i], or the length of `sorted` if there is none. `sorted`
// must be in the order `less`; the needles may be in any order.
//
// `indices` must not overlap either input. No scratch.
IMPEL_CALL impel_status impel_lower_bound(const impel_policy *policy, impel_range sorted,
                                          impel_range needles, impel_range indices, impel_op less);

// Searches `sorted` for each value in `needles`. indices[i] receives the position of the first
// element that is greater than needles[i], or the length of `sorted` if there is none. `sorted`
// must be in the order `less`; the needles may be in any order.
//
// `indices` must not overlap either input. No scratch.
IMPEL_CALL impel_status impel_upper_bound(const impel_policy *policy, impel_range sorted,
                                          impel_range needles, impel_range indices, impel_op less);

// Searches `sorted` for each value in `needles`. found[i] receives whether some element is
// equivalent to needles[i], which means neither less nor greater than it. `sorted` must be in the
// order `less`; the needles may be in any order.
//
// `found` must not overlap either input. No scratch.
IMPEL_CALL impel_status impel_binary_search(const impel_policy *policy, impel_range sorted,
                                            impel_range needles, impel_range found, impel_op less);

// Searches `sorted` for each value in `needles`, and writes both its lower and its upper bound. The
// elements that are equivalent to needles[i] are those from lower[i] up to but not including
// upper[i]. `sorted` must be in the order `less`; the needles may be in any order.
//
// No output may overlap an input or the other output. No scratch.
IMPEL_CALL impel_status impel_equal_range(const impel_policy *policy, impel_range sorted,
                                          impel_range needles, impel_range lower, impel_range upper,
                                          impel_op less);

IMPEL_END_DECLARATIONS

#endif
