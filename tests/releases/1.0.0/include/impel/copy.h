// Algorithms that move elements without looking at them.
#ifndef IMPEL_COPY_H
#define IMPEL_COPY_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// output[i] = input[i]. Plain memory of one type may be on any two devices, but only a blocking
// call reaches a GPU other than the policy's. `output` may be `input`. No scratch.
IMPEL_CALL impel_status impel_copy(const impel_policy *policy, impel_range input,
                                   impel_range output);

// Exchanges first[i] and second[i]. They do not overlap. No scratch.
IMPEL_CALL impel_status impel_swap_ranges(const impel_policy *policy, impel_range first,
                                          impel_range second);

// output[i] = input[indices[i]]. An index out of bounds is a fault. Nothing overlaps `output`. No
// scratch.
IMPEL_CALL impel_status impel_gather(const impel_policy *policy, impel_range indices,
                                     impel_range input, impel_range output);

// The same where predicate(stencil[i]) holds; other indices are not read, and their outputs are
// left alone. Nothing overlaps `output`. No scratch.
IMPEL_CALL impel_status impel_gather_if(const impel_policy *policy, impel_range indices,
                                        impel_range stencil, impel_range input, impel_range output,
                                        impel_op predicate);

// output[indices[i]] = input[i]. The indices must differ, and one out of bounds is a fault. Nothing
// overlaps `output`. No scratch.
IMPEL_CALL impel_status impel_scatter(const impel_policy *policy, impel_range input,
                                      impel_range indices, impel_range output);

// The same where predicate(stencil[i]) holds; other indices are not read. Nothing overlaps
// `output`. No scratch.
IMPEL_CALL impel_status impel_scatter_if(const impel_policy *policy, impel_range input,
                                         impel_range indices, impel_range stencil,
                                         impel_range output, impel_op predicate);

// Reverses the elements in place. No scratch.
IMPEL_CALL impel_status impel_reverse(const impel_policy *policy, impel_range range);

// Writes the elements in reverse order. The ranges do not overlap. No scratch.
IMPEL_CALL impel_status impel_reverse_copy(const impel_policy *policy, impel_range input,
                                           impel_range output);

// Permutes the elements pseudo-randomly. The permutation depends on `seed` and the length alone,
// and is the same on every backend. Scratch: a copy of the range.
IMPEL_CALL impel_status impel_shuffle(const impel_policy *policy, impel_range range, uint64_t seed);

// The same permutation, into `output`. The ranges do not overlap. No scratch.
IMPEL_CALL impel_status impel_shuffle_copy(const impel_policy *policy, impel_range input,
                                           impel_range output, uint64_t seed);

IMPEL_END_DECLARATIONS

#endif
