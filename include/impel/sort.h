// Sorting and selection by rank. All sorts are stable.
#ifndef IMPEL_SORT_H
#define IMPEL_SORT_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

IMPEL_CALL impel_status impel_sort(const impel_policy *policy, impel_range range, impel_op less);

IMPEL_CALL impel_status impel_stable_sort(const impel_policy *policy, impel_range range,
                                          impel_op less);

IMPEL_CALL impel_status impel_sort_by_key(const impel_policy *policy, impel_range keys,
                                          impel_range values, impel_op less);

IMPEL_CALL impel_status impel_stable_sort_by_key(const impel_policy *policy, impel_range keys,
                                                 impel_range values, impel_op less);

IMPEL_CALL impel_status impel_is_sorted(const impel_policy *policy, impel_range input,
                                        impel_op less, impel_range result);

IMPEL_CALL impel_status impel_is_sorted_until(const impel_policy *policy, impel_range input,
                                              impel_op less, impel_range index);

IMPEL_CALL impel_status impel_argsort(const impel_policy *policy, impel_range input,
                                      impel_range indices, impel_op less);

IMPEL_CALL impel_status impel_top_k(const impel_policy *policy, impel_range input,
                                    impel_range output, impel_op less, impel_range count);

IMPEL_CALL impel_status impel_top_k_by_key(const impel_policy *policy, impel_range keys,
                                           impel_range values, impel_range keys_out,
                                           impel_range values_out, impel_op less,
                                           impel_range count);

IMPEL_CALL impel_status impel_nth_element(const impel_policy *policy, impel_range range,
                                          uint64_t nth, impel_op less);

IMPEL_END_DECLARATIONS

#endif
