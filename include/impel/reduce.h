// Algorithms that combine many elements into one.
#ifndef IMPEL_REDUCE_H
#define IMPEL_REDUCE_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

IMPEL_CALL impel_status impel_reduce(const impel_policy *policy, impel_range input,
                                     impel_range initial, impel_op combine, impel_range result);

IMPEL_CALL impel_status impel_reduce_by_key(const impel_policy *policy, impel_range keys,
                                            impel_range values, impel_range keys_out,
                                            impel_range values_out, impel_op equal,
                                            impel_op combine, impel_range count);

IMPEL_CALL impel_status impel_transform_reduce(const impel_policy *policy, impel_range input,
                                               impel_op op, impel_range initial, impel_op combine,
                                               impel_range result);

IMPEL_CALL impel_status impel_inner_product(const impel_policy *policy, impel_range first,
                                            impel_range second, impel_range initial,
                                            impel_op combine, impel_op multiply,
                                            impel_range result);

IMPEL_CALL impel_status impel_count(const impel_policy *policy, impel_range input,
                                    impel_range value, impel_range count);

IMPEL_CALL impel_status impel_count_if(const impel_policy *policy, impel_range input,
                                       impel_op predicate, impel_range count);

IMPEL_CALL impel_status impel_min_element(const impel_policy *policy, impel_range input,
                                          impel_op less, impel_range index);

IMPEL_CALL impel_status impel_max_element(const impel_policy *policy, impel_range input,
                                          impel_op less, impel_range index);

IMPEL_CALL impel_status impel_minmax_element(const impel_policy *policy, impel_range input,
                                             impel_op less, impel_range min_index,
                                             impel_range max_index);

IMPEL_END_DECLARATIONS

#endif
