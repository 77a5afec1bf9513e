// Algorithms that move elements without looking at them.
#ifndef IMPEL_COPY_H
#define IMPEL_COPY_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

IMPEL_CALL impel_status impel_copy(const impel_policy *policy, impel_range input,
                                   impel_range output);

IMPEL_CALL impel_status impel_swap_ranges(const impel_policy *policy, impel_range first,
                                          impel_range second);

IMPEL_CALL impel_status impel_gather(const impel_policy *policy, impel_range indices,
                                     impel_range input, impel_range output);

IMPEL_CALL impel_status impel_gather_if(const impel_policy *policy, impel_range indices,
                                        impel_range stencil, impel_range input, impel_range output,
                                        impel_op predicate);

IMPEL_CALL impel_status impel_scatter(const impel_policy *policy, impel_range input,
                                      impel_range indices, impel_range output);

IMPEL_CALL impel_status impel_scatter_if(const impel_policy *policy, impel_range input,
                                         impel_range indices, impel_range stencil,
                                         impel_range output, impel_op predicate);

IMPEL_CALL impel_status impel_reverse(const impel_policy *policy, impel_range range);

IMPEL_CALL impel_status impel_reverse_copy(const impel_policy *policy, impel_range input,
                                           impel_range output);

IMPEL_CALL impel_status impel_shuffle(const impel_policy *policy, impel_range range, uint64_t seed);

IMPEL_CALL impel_status impel_shuffle_copy(const impel_policy *policy, impel_range input,
                                           impel_range output, uint64_t seed);

IMPEL_END_DECLARATIONS

#endif
