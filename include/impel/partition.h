// Algorithms that split elements by a predicate. All are stable.
#ifndef IMPEL_PARTITION_H
#define IMPEL_PARTITION_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

IMPEL_CALL impel_status impel_partition(const impel_policy *policy, impel_range range,
                                        impel_op predicate, impel_range count);

IMPEL_CALL impel_status impel_partition_copy(const impel_policy *policy, impel_range input,
                                             impel_range accepted, impel_range rejected,
                                             impel_op predicate, impel_range count);

IMPEL_CALL impel_status impel_stable_partition(const impel_policy *policy, impel_range range,
                                               impel_op predicate, impel_range count);

IMPEL_CALL impel_status impel_stable_partition_copy(const impel_policy *policy, impel_range input,
                                                    impel_range accepted, impel_range rejected,
                                                    impel_op predicate, impel_range count);

IMPEL_CALL impel_status impel_partition_point(const impel_policy *policy, impel_range input,
                                              impel_op predicate, impel_range index);

IMPEL_CALL impel_status impel_is_partitioned(const impel_policy *policy, impel_range input,
                                             impel_op predicate, impel_range result);

IMPEL_CALL impel_status impel_three_way_partition(const impel_policy *policy, impel_range input,
                                                  impel_range first, impel_range second,
                                                  impel_range rest, impel_op in_first,
                                                  impel_op in_second, impel_range first_count,
                                                  impel_range second_count);

IMPEL_END_DECLARATIONS

#endif
