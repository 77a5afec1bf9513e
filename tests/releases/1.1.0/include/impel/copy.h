// Algorithms that move elements without looking at their values.
//
// The rules that all algorithms share, and terms such as "scratch" and "fault", are in impel.h.
#ifndef IMPEL_COPY_H
#define IMPEL_COPY_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// Copies `input` to `output`: output[i] = input[i].
//
// If both ranges are plain memory (not views) of one type, they may be on any two devices. The call
// must be a blocking one if either range is on a GPU other than the policy's device.
//
// `output` may be `input`. No scratch.
IMPEL_CALL impel_status impel_copy(const impel_policy *policy, impel_range input,
                                   impel_range output);

// Exchanges first[i] and second[i] for every i.
//
// The two ranges must not overlap. No scratch.
IMPEL_CALL impel_status impel_swap_ranges(const impel_policy *policy, impel_range first,
                                          impel_range second);

// Reads `input` at the given indices: output[i] = input[indices[i]]. An index out of bounds is a
// fault.
//
// `output` must not overlap `indices` or `input`. No scratch.
IMPEL_CALL impel_status impel_gather(const impel_policy *policy, impel_range indices,
                                     impel_range input, impel_range output);

// Sets output[i] = input[indices[i]] for each i where predicate(stencil[i]) is true. Elsewhere the
// index is not read and output[i] is left unchanged. An index that is read and is out of bounds is
// a fault.
//
// `output` must not overlap `indices`, `stencil` or `input`. No scratch.
IMPEL_CALL impel_status impel_gather_if(const impel_policy *policy, impel_range indices,
                                        impel_range stencil, impel_range input, impel_range output,
                                        impel_op predicate);

// Writes `input` to the given indices: output[indices[i]] = input[i]. No index may appear twice. An
// index out of bounds is a fault.
//
// `output` must not overlap `input` or `indices`. No scratch.
IMPEL_CALL impel_status impel_scatter(const impel_policy *policy, impel_range input,
                                      impel_range indices, impel_range output);

// Sets output[indices[i]] = input[i] for each i where predicate(stencil[i]) is true. The other
// indices are not read. Those that are read must all differ, and one that is out of bounds is a
// fault.
//
// `output` must not overlap `input`, `indices` or `stencil`. No scratch.
IMPEL_CALL impel_status impel_scatter_if(const impel_policy *policy, impel_range input,
                                         impel_range indices, impel_range stencil,
                                         impel_range output, impel_op predicate);

// Reverses the order of the elements of `range`, in place.
//
// No scratch.
IMPEL_CALL impel_status impel_reverse(const impel_policy *policy, impel_range range);

// Writes the elements of `input` to `output` in reverse order.
//
// The two ranges must not overlap. No scratch.
IMPEL_CALL impel_status impel_reverse_copy(const impel_policy *policy, impel_range input,
                                           impel_range output);

// Puts the elements of `range` in a pseudo-random order, in place. The permutation depends only on
// `seed` and the length, so every backend gives the same one.
//
// Scratch: a copy of `range`.
IMPEL_CALL impel_status impel_shuffle(const impel_policy *policy, impel_range range, uint64_t seed);

// Writes the elements of `input` to `output` in a pseudo-random order. For a given `seed` and
// length, the permutation is the one that impel_shuffle uses, on every backend.
//
// The two ranges must not overlap. No scratch.
IMPEL_CALL impel_status impel_shuffle_copy(const impel_policy *policy, impel_range input,
                                           impel_range output, uint64_t seed);

IMPEL_END_DECLARATIONS

#endif
