// Algorithms that compute each element on its own.
#ifndef IMPEL_TRANSFORM_H
#define IMPEL_TRANSFORM_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// Runs `action` once on each element, in any order. It acts through the buffers that it captures.
// No scratch.
IMPEL_CALL impel_status impel_for_each(const impel_policy *policy, impel_range input,
                                       impel_op action);

// output[i] = op(input[i]). For several inputs, pass a zip. `output` may be `input`, or any of its
// columns. No scratch.
IMPEL_CALL impel_status impel_transform(const impel_policy *policy, impel_range input,
                                        impel_range output, impel_op op);

// The same where `predicate` holds; elsewhere `op` does not run and `output` is left alone.
// `output` may be `input` or the predicate's stencil. No scratch.
IMPEL_CALL impel_status impel_transform_if(const impel_policy *policy, impel_range input,
                                           impel_range output, impel_op op, impel_op predicate);

// output[i] = value. A length on the device is honoured, here and in the next three. No scratch.
IMPEL_CALL impel_status impel_fill(const impel_policy *policy, impel_range output,
                                   impel_range value);

// output[i] = generator(), which has captures and no arguments. No scratch.
IMPEL_CALL impel_status impel_generate(const impel_policy *policy, impel_range output,
                                       impel_op generator);

// output[i] = first + i * step, in the output's type. No scratch.
IMPEL_CALL impel_status impel_sequence(const impel_policy *policy, impel_range output,
                                       impel_range first, impel_range step);

// output[i] = op(i). The argument's type must hold every index. No scratch.
IMPEL_CALL impel_status impel_tabulate(const impel_policy *policy, impel_range output, impel_op op);

// output[0] = input[0], and output[i] = op(input[i], input[i - 1]). `output` may be `input`, and
// scratch is then a copy of it; otherwise there is none.
IMPEL_CALL impel_status impel_adjacent_difference(const impel_policy *policy, impel_range input,
                                                  impel_range output, impel_op op);

// Replaces each element that equals `old_value`, in place. No scratch.
IMPEL_CALL impel_status impel_replace(const impel_policy *policy, impel_range range,
                                      impel_range old_value, impel_range new_value);

// Replaces each element for which `predicate` holds, in place. No scratch.
IMPEL_CALL impel_status impel_replace_if(const impel_policy *policy, impel_range range,
                                         impel_op predicate, impel_range new_value);

// impel_replace into `output`, which does not overlap `input`. No scratch.
IMPEL_CALL impel_status impel_replace_copy(const impel_policy *policy, impel_range input,
                                           impel_range output, impel_range old_value,
                                           impel_range new_value);

// impel_replace_if into `output`, which overlaps neither `input` nor a stencil. No scratch.
IMPEL_CALL impel_status impel_replace_copy_if(const impel_policy *policy, impel_range input,
                                              impel_range output, impel_op predicate,
                                              impel_range new_value);

IMPEL_END_DECLARATIONS

#endif
