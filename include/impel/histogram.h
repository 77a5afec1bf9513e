// Counting samples into bins.
#ifndef IMPEL_HISTOGRAM_H
#define IMPEL_HISTOGRAM_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

IMPEL_CALL impel_status impel_histogram_even(const impel_policy *policy, impel_range samples,
                                             impel_range counts, impel_range lower,
                                             impel_range upper);

IMPEL_CALL impel_status impel_histogram_range(const impel_policy *policy, impel_range samples,
                                              impel_range edges, impel_range counts);

IMPEL_END_DECLARATIONS

#endif
