// Running totals.
#ifndef IMPEL_SCAN_H
#define IMPEL_SCAN_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// output[i] combines input[0] to input[i]. `output` may be `input`. Scratch: tile states.
IMPEL_CALL impel_status impel_inclusive_scan(const impel_policy *policy, impel_range input,
                                             impel_range output, impel_op combine);

// output[i] combines `initial` and input[0] to input[i]. `output` may be `input`. Scratch: tile
// states.
IMPEL_CALL impel_status impel_inclusive_scan_from(const impel_policy *policy, impel_range input,
                                                  impel_range output, impel_range initial,
                                                  impel_op combine);

// output[i] combines `initial` and input[0] to input[i - 1]. `output` may be `input`. Scratch: tile
// states.
IMPEL_CALL impel_status impel_exclusive_scan(const impel_policy *policy, impel_range input,
                                             impel_range output, impel_range initial,
                                             impel_op combine);

// An inclusive scan of each run of `values`, which goes on while equal(previous key, key) holds.
// `output` may be `values` or `keys`. Scratch: tile states, and a byte for each element if `output`
// is `keys`.
IMPEL_CALL impel_status impel_inclusive_scan_by_key(const impel_policy *policy, impel_range keys,
                                                    impel_range values, impel_range output,
                                                    impel_op equal, impel_op combine);

// An exclusive scan of each run, from `initial`, with the same aliasing and scratch.
IMPEL_CALL impel_status impel_exclusive_scan_by_key(const impel_policy *policy, impel_range keys,
                                                    impel_range values, impel_range output,
                                                    impel_range initial, impel_op equal,
                                                    impel_op combine);

// An inclusive scan of op(input[i]). `output` may be `input`. Scratch: tile states.
IMPEL_CALL impel_status impel_transform_inclusive_scan(const impel_policy *policy,
                                                       impel_range input, impel_range output,
                                                       impel_op op, impel_op combine);

// An exclusive scan of op(input[i]). `output` may be `input`. Scratch: tile states.
IMPEL_CALL impel_status impel_transform_exclusive_scan(const impel_policy *policy,
                                                       impel_range input, impel_range output,
                                                       impel_op op, impel_range initial,
                                                       impel_op combine);

IMPEL_END_DECLARATIONS

#endif
