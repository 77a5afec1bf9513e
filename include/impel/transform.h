// Algorithms that compute each element on its own.
#ifndef IMPEL_TRANSFORM_H
#define IMPEL_TRANSFORM_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

IMPEL_CALL impel_status impel_for_each(const impel_policy *policy, impel_range input,
                                       impel_op action);

IMPEL_CALL impel_status impel_transform(const impel_policy *policy, impel_range input,
                                        impel_range output, impel_op op);

IMPEL_CALL impel_status impel_transform_if(const impel_policy *policy, impel_range input,
                                           impel_range output, impel_op op, impel_op predicate);

IMPEL_CALL impel_status impel_fill(const impel_policy *policy, impel_range output,
                                   impel_range value);

IMPEL_CALL impel_status impel_generate(const impel_policy *policy, impel_range output,
                                       impel_op generator);

IMPEL_CALL impel_status impel_sequence(const impel_policy *policy, impel_range output,
                                       impel_range first, impel_range step);

IMPEL_CALL impel_status impel_tabulate(const impel_policy *policy, impel_range output, impel_op op);

IMPEL_CALL impel_status impel_adjacent_difference(const impel_policy *policy, impel_range input,
                                                  impel_range output, impel_op op);

IMPEL_CALL impel_status impel_replace(const impel_policy *policy, impel_range range,
                                      impel_range old_value, impel_range new_value);

IMPEL_CALL impel_status impel_replace_if(const impel_policy *policy, impel_range range,
                                         impel_op predicate, impel_range new_value);

IMPEL_CALL impel_status impel_replace_copy(const impel_policy *policy, impel_range input,
                                           impel_range output, impel_range old_value,
                                           impel_range new_value);

IMPEL_CALL impel_status impel_replace_copy_if(const impel_policy *policy, impel_range input,
                                              impel_range output, impel_op predicate,
                                              impel_range new_value);

IMPEL_END_DECLARATIONS

#endif
