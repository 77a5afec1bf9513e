// Algorithms that find or test elements.
#ifndef IMPEL_SEARCH_H
#define IMPEL_SEARCH_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// The index of the first element that equals `value`. It stops reading soon after. `index` does not
// overlap `input`. Scratch: a few words.
IMPEL_CALL impel_status impel_find(const impel_policy *policy, impel_range input, impel_range value,
                                   impel_range index);

// The same for the first element for which `predicate` holds.
IMPEL_CALL impel_status impel_find_if(const impel_policy *policy, impel_range input,
                                      impel_op predicate, impel_range index);

// The same for the first element for which `predicate` fails.
IMPEL_CALL impel_status impel_find_if_not(const impel_policy *policy, impel_range input,
                                          impel_op predicate, impel_range index);

// Whether `predicate` holds for every element; true if there are none. `result` is a bool or any
// number, and does not overlap `input`. It stops reading soon after the answer is known. Scratch: a
// few words.
IMPEL_CALL impel_status impel_all_of(const impel_policy *policy, impel_range input,
                                     impel_op predicate, impel_range result);

// The same for whether it holds for some element; false if there are none.
IMPEL_CALL impel_status impel_any_of(const impel_policy *policy, impel_range input,
                                     impel_op predicate, impel_range result);

// The same for whether it holds for no element; true if there are none.
IMPEL_CALL impel_status impel_none_of(const impel_policy *policy, impel_range input,
                                      impel_op predicate, impel_range result);

// Whether equal(first[i], second[i]) holds everywhere. `result` overlaps no input. Scratch: a few
// words.
IMPEL_CALL impel_status impel_equal(const impel_policy *policy, impel_range first,
                                    impel_range second, impel_op equal, impel_range result);

// The first i at which equal(first[i], second[i]) fails. The inputs have the same length, so cut a
// longer one with impel_slice. `index` overlaps no input. Scratch: a few words.
IMPEL_CALL impel_status impel_mismatch(const impel_policy *policy, impel_range first,
                                       impel_range second, impel_op equal, impel_range index);

// For each needle, the first index whose element is not less than it. No input overlaps `indices`.
// No scratch.
IMPEL_CALL impel_status impel_lower_bound(const impel_policy *policy, impel_range sorted,
                                          impel_range needles, impel_range indices, impel_op less);

// For each needle, the first index whose element is greater than it. No input overlaps `indices`.
// No scratch.
IMPEL_CALL impel_status impel_upper_bound(const impel_policy *policy, impel_range sorted,
                                          impel_range needles, impel_range indices, impel_op less);

// For each needle, whether an element is neither less nor greater than it. No input overlaps
// `found`. No scratch.
IMPEL_CALL impel_status impel_binary_search(const impel_policy *policy, impel_range sorted,
                                            impel_range needles, impel_range found, impel_op less);

// Both bounds of each needle. Nothing overlaps an output. No scratch.
IMPEL_CALL impel_status impel_equal_range(const impel_policy *policy, impel_range sorted,
                                          impel_range needles, impel_range lower, impel_range upper,
                                          impel_op less);

IMPEL_END_DECLARATIONS

#endif
