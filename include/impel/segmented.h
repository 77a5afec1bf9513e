// Algorithms on many segments at once. Segment s is elements offsets[s] to offsets[s + 1] - 1.
#ifndef IMPEL_SEGMENTED_H
#define IMPEL_SEGMENTED_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

IMPEL_CALL impel_status impel_segmented_reduce(const impel_policy *policy, impel_range input,
                                               impel_range offsets, impel_range output,
                                               impel_range initial, impel_op combine);

IMPEL_CALL impel_status impel_segmented_inclusive_scan(const impel_policy *policy,
                                                       impel_range input, impel_range offsets,
                                                       impel_range output, impel_op combine);

IMPEL_CALL impel_status impel_segmented_exclusive_scan(const impel_policy *policy,
                                                       impel_range input, impel_range offsets,
                                                       impel_range output, impel_range initial,
                                                       impel_op combine);

IMPEL_CALL impel_status impel_segmented_sort(const impel_policy *policy, impel_range range,
                                             impel_range offsets, impel_op less);

IMPEL_CALL impel_status impel_segmented_sort_by_key(const impel_policy *policy, impel_range keys,
                                                    impel_range values, impel_range offsets,
                                                    impel_op less);

IMPEL_END_DECLARATIONS

#endif
