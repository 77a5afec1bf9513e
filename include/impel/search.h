// Algorithms that find or test elements.
#ifndef IMPEL_SEARCH_H
#define IMPEL_SEARCH_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

IMPEL_CALL impel_status impel_find(const impel_policy *policy, impel_range input, impel_range value,
                                   impel_range index);

IMPEL_CALL impel_status impel_find_if(const impel_policy *policy, impel_range input,
                                      impel_op predicate, impel_range index);

IMPEL_CALL impel_status impel_find_if_not(const impel_policy *policy, impel_range input,
                                          impel_op predicate, impel_range index);

IMPEL_CALL impel_status impel_all_of(const impel_policy *policy, impel_range input,
                                     impel_op predicate, impel_range result);

IMPEL_CALL impel_status impel_any_of(const impel_policy *policy, impel_range input,
                                     impel_op predicate, impel_range result);

IMPEL_CALL impel_status impel_none_of(const impel_policy *policy, impel_range input,
                                      impel_op predicate, impel_range result);

IMPEL_CALL impel_status impel_equal(const impel_policy *policy, impel_range first,
                                    impel_range second, impel_op equal, impel_range result);

IMPEL_CALL impel_status impel_mismatch(const impel_policy *policy, impel_range first,
                                       impel_range second, impel_op equal, impel_range index);

IMPEL_CALL impel_status impel_lower_bound(const impel_policy *policy, impel_range sorted,
                                          impel_range needles, impel_range indices, impel_op less);

IMPEL_CALL impel_status impel_upper_bound(const impel_policy *policy, impel_range sorted,
                                          impel_range needles, impel_range indices, impel_op less);

IMPEL_CALL impel_status impel_binary_search(const impel_policy *policy, impel_range sorted,
                                            impel_range needles, impel_range found, impel_op less);

IMPEL_CALL impel_status impel_equal_range(const impel_policy *policy, impel_range sorted,
                                          impel_range needles, impel_range lower, impel_range upper,
                                          impel_op less);

IMPEL_END_DECLARATIONS

#endif
