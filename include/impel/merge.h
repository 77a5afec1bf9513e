// Merging and set operations on sorted ranges.
#ifndef IMPEL_MERGE_H
#define IMPEL_MERGE_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

IMPEL_CALL impel_status impel_merge(const impel_policy *policy, impel_range first,
                                    impel_range second, impel_range output, impel_op less);

IMPEL_CALL impel_status impel_merge_by_key(const impel_policy *policy, impel_range first_keys,
                                           impel_range second_keys, impel_range first_values,
                                           impel_range second_values, impel_range keys_out,
                                           impel_range values_out, impel_op less);

IMPEL_CALL impel_status impel_set_union(const impel_policy *policy, impel_range first,
                                        impel_range second, impel_range output, impel_op less,
                                        impel_range count);

IMPEL_CALL impel_status impel_set_intersection(const impel_policy *policy, impel_range first,
                                               impel_range second, impel_range output,
                                               impel_op less, impel_range count);

IMPEL_CALL impel_status impel_set_difference(const impel_policy *policy, impel_range first,
                                             impel_range second, impel_range output, impel_op less,
                                             impel_range count);

IMPEL_CALL impel_status impel_set_symmetric_difference(const impel_policy *policy,
                                                       impel_range first, impel_range second,
                                                       impel_range output, impel_op less,
                                                       impel_range count);

IMPEL_CALL impel_status impel_set_union_by_key(const impel_policy *policy, impel_range first_keys,
                                               impel_range second_keys, impel_range first_values,
                                               impel_range second_values, impel_range keys_out,
                                               impel_range values_out, impel_op less,
                                               impel_range count);

IMPEL_CALL impel_status impel_set_intersection_by_key(const impel_policy *policy,
                                                      impel_range first_keys,
                                                      impel_range second_keys,
                                                      impel_range first_values,
                                                      impel_range keys_out, impel_range values_out,
                                                      impel_op less, impel_range count);

IMPEL_CALL impel_status impel_set_difference_by_key(const impel_policy *policy,
                                                    impel_range first_keys, impel_range second_keys,
                                                    impel_range first_values, impel_range keys_out,
                                                    impel_range values_out, impel_op less,
                                                    impel_range count);

IMPEL_CALL impel_status impel_set_symmetric_difference_by_key(
    const impel_policy *policy, impel_range first_keys, impel_range second_keys,
    impel_range first_values, impel_range second_values, impel_range keys_out,
    impel_range values_out, impel_op less, impel_range count);

IMPEL_END_DECLARATIONS

#endif
