// Running totals.
#ifndef IMPEL_SCAN_H
#define IMPEL_SCAN_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

IMPEL_CALL impel_status impel_inclusive_scan(const impel_policy *policy, impel_range input,
                                             impel_range output, impel_op combine);

IMPEL_CALL impel_status impel_exclusive_scan(const impel_policy *policy, impel_range input,
                                             impel_range output, impel_range initial,
                                             impel_op combine);

IMPEL_CALL impel_status impel_inclusive_scan_by_key(const impel_policy *policy, impel_range keys,
                                                    impel_range values, impel_range output,
                                                    impel_op equal, impel_op combine);

IMPEL_CALL impel_status impel_exclusive_scan_by_key(const impel_policy *policy, impel_range keys,
                                                    impel_range values, impel_range output,
                                                    impel_range initial, impel_op equal,
                                                    impel_op combine);

IMPEL_CALL impel_status impel_transform_inclusive_scan(const impel_policy *policy,
                                                       impel_range input, impel_range output,
                                                       impel_op op, impel_op combine);

IMPEL_CALL impel_status impel_transform_exclusive_scan(const impel_policy *policy,
                                                       impel_range input, impel_range output,
                                                       impel_op op, impel_range initial,
                                                       impel_op combine);

IMPEL_END_DECLARATIONS

#endif
