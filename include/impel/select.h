// Algorithms that keep some elements, in their order.
#ifndef IMPEL_SELECT_H
#define IMPEL_SELECT_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

IMPEL_CALL impel_status impel_copy_if(const impel_policy *policy, impel_range input,
                                      impel_range output, impel_op predicate, impel_range count);

IMPEL_CALL impel_status impel_remove(const impel_policy *policy, impel_range range,
                                     impel_range value, impel_range count);

IMPEL_CALL impel_status impel_remove_if(const impel_policy *policy, impel_range range,
                                        impel_op predicate, impel_range count);

IMPEL_CALL impel_status impel_remove_copy(const impel_policy *policy, impel_range input,
                                          impel_range output, impel_range value, impel_range count);

IMPEL_CALL impel_status impel_remove_copy_if(const impel_policy *policy, impel_range input,
                                             impel_range output, impel_op predicate,
                                             impel_range count);

IMPEL_CALL impel_status impel_unique(const impel_policy *policy, impel_range range, impel_op equal,
                                     impel_range count);

IMPEL_CALL impel_status impel_unique_copy(const impel_policy *policy, impel_range input,
                                          impel_range output, impel_op equal, impel_range count);

IMPEL_CALL impel_status impel_unique_by_key(const impel_policy *policy, impel_range keys,
                                            impel_range values, impel_op equal, impel_range count);

IMPEL_CALL impel_status impel_unique_by_key_copy(const impel_policy *policy, impel_range keys,
                                                 impel_range values, impel_range keys_out,
                                                 impel_range values_out, impel_op equal,
                                                 impel_range count);

IMPEL_CALL impel_status impel_unique_count(const impel_policy *policy, impel_range input,
                                           impel_op equal, impel_range count);

IMPEL_CALL impel_status impel_run_length_encode(const impel_policy *policy, impel_range input,
                                                impel_range values_out, impel_range lengths_out,
                                                impel_range count);

IMPEL_CALL impel_status impel_run_length_decode(const impel_policy *policy, impel_range values,
                                                impel_range lengths, impel_range output,
                                                impel_range count);

IMPEL_END_DECLARATIONS

#endif
