// Algorithms that compute each element independently of the others.
//
// The rules that all algorithms share, and terms such as "scratch" and "fault", are in impel.h.
#ifndef IMPEL_TRANSFORM_H
#define IMPEL_TRANSFORM_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// Runs `action` once on each element of `input`, in any order. The action has no result: it takes
// effect by writing to the buffers that it captures. See IMPEL_ACTION.
//
// No scratch.
IMPEL_CALL impel_status impel_for_each(const impel_policy *policy, impel_range input,
                                       impel_op action);

// Applies `op` to each element: output[i] = op(input[i]). For an operator of several arguments,
// pass an impel_zip of the inputs.
//
// `output` may be `input`, or any one column of a zipped `input`. No scratch.
IMPEL_CALL impel_status impel_transform(const impel_policy *policy, impel_range input,
                                        impel_range output, impel_op op);

// Sets output[i] = op(input[i]) for each element for which `predicate` is true. For the other
// elements `op` does not run, and output[i] is left unchanged.
//
// `output` may be `input`. If the predicate is an impel_stencil, `output` may also be its stencil.
// No scratch.
IMPEL_CALL impel_status impel_transform_if(const impel_policy *policy, impel_range input,
                                           impel_range output, impel_op op, impel_op predicate);

// Sets every element of `output` to the single value `value`. If the length of `output` is on the
// device (see impel_first), only that many elements are written.
//
// No scratch.
IMPEL_CALL impel_status impel_fill(const impel_policy *policy, impel_range output,
                                   impel_range value);

// Sets output[i] = generator() for every i. `generator` is an IMPEL_MAP that has captures and no
// arguments. If the length of `output` is on the device (see impel_first), only that many elements
// are written.
//
// No scratch.
IMPEL_CALL impel_status impel_generate(const impel_policy *policy, impel_range output,
                                       impel_op generator);

// Sets output[i] = first + i * step, computed in the output's type, or in `float` for 16-bit
// floats. `first` and `step` are single values. If the length of `output` is on the device (see
// impel_first), only that many elements are written.
//
// No scratch.
IMPEL_CALL impel_status impel_sequence(const impel_policy *policy, impel_range output,
                                       impel_range first, impel_range step);

// Sets output[i] = op(i). The argument of `op` must have a type that can hold every index. If the
// length of `output` is on the device (see impel_first), only that many elements are written.
//
// No scratch.
IMPEL_CALL impel_status impel_tabulate(const impel_policy *policy, impel_range output, impel_op op);

// Combines each element with the one before it: output[i] = op(input[i], input[i - 1]). The first
// element is copied: output[0] = input[0]. With IMPEL_MINUS, this gives the differences.
//
// `output` may be `input`. Scratch: a copy of `input` in that case, and otherwise none.
IMPEL_CALL impel_status impel_adjacent_difference(const impel_policy *policy, impel_range input,
                                                  impel_range output, impel_op op);

// Replaces each element of `range` that equals `old_value` with `new_value`, in place.
//
// No scratch.
IMPEL_CALL impel_status impel_replace(const impel_policy *policy, impel_range range,
                                      impel_range old_value, impel_range new_value);

// Replaces each element of `range` for which `predicate` is true with `new_value`, in place.
//
// No scratch.
IMPEL_CALL impel_status impel_replace_if(const impel_policy *policy, impel_range range,
                                         impel_op predicate, impel_range new_value);

// Copies `input` to `output`, but writes `new_value` for each element that equals `old_value`.
//
// `output` must not overlap `input`. No scratch.
IMPEL_CALL impel_status impel_replace_copy(const impel_policy *policy, impel_range input,
                                           impel_range output, impel_range old_value,
                                           impel_range new_value);

// Copies `input` to `output`, but writes `new_value` for each element for which `predicate` is
// true.
//
// `output` must not overlap `input`, or the stencil if the predicate is an impel_stencil. No
// scratch.
IMPEL_CALL impel_status impel_replace_copy_if(const impel_policy *policy, impel_range input,
                                              impel_range output, impel_op predicate,
                                              impel_range new_value);

IMPEL_END_DECLARATIONS

#endif
