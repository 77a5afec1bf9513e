// Scans: running totals, also known as prefix sums. `combine` must be associative.
//
// The rules that all algorithms share, and terms such as "scratch" and "tile", are in impel.h.
#ifndef IMPEL_SCAN_H
#define IMPEL_SCAN_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// Writes running totals that include the current element: output[i] combines input[0] through
// input[i]. With IMPEL_PLUS, 1 2 3 gives 1 3 6.
//
// `output` may be `input`. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_inclusive_scan(const impel_policy *policy, impel_range input,
                                             impel_range output, impel_op combine);

// Writes running totals that start from `initial` and include the current element: output[i]
// combines `initial` and then input[0] through input[i]. With IMPEL_PLUS and 10, 1 2 3 gives 11 13
// 16.
//
// `output` may be `input`. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_inclusive_scan_from(const impel_policy *policy, impel_range input,
                                                  impel_range output, impel_range initial,
                                                  impel_op combine);

// Writes running totals that leave out the current element: output[0] is `initial`, and output[i]
// combines `initial` and then input[0] through input[i - 1]. With IMPEL_PLUS and 0, 1 2 3 gives 0 1
// 3.
//
// `output` may be `input`. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_exclusive_scan(const impel_policy *policy, impel_range input,
                                             impel_range output, impel_range initial,
                                             impel_op combine);

// Writes to `output` an inclusive scan of `values` that restarts at each run of equal `keys`. A run
// is a stretch of adjacent keys, and continues while equal(previous key, key) is true.
//
// `output` may be `values` or `keys`. Scratch: a few words per tile. If `output` is `keys`, add a
// byte for each element.
IMPEL_CALL impel_status impel_inclusive_scan_by_key(const impel_policy *policy, impel_range keys,
                                                    impel_range values, impel_range output,
                                                    impel_op equal, impel_op combine);

// Writes to `output` an exclusive scan of `values` that restarts from `initial` at each run of
// equal `keys`. A run is a stretch of adjacent keys, and continues while equal(previous key, key)
// is true.
//
// `output` may be `values` or `keys`. Scratch: a few words per tile. If `output` is `keys`, add a
// byte for each element.
IMPEL_CALL impel_status impel_exclusive_scan_by_key(const impel_policy *policy, impel_range keys,
                                                    impel_range values, impel_range output,
                                                    impel_range initial, impel_op equal,
                                                    impel_op combine);

// Applies `op` to each element, and writes an inclusive scan of the results: output[i] combines
// op(input[0]) through op(input[i]).
//
// `output` may be `input`. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_transform_inclusive_scan(const impel_policy *policy,
                                                       impel_range input, impel_range output,
                                                       impel_op op, impel_op combine);

// Applies `op` to each element, and writes an exclusive scan of the results: output[0] is
// `initial`, and output[i] combines `initial` and then op(input[0]) through op(input[i - 1]).
//
// `output` may be `input`. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_transform_exclusive_scan(const impel_policy *policy,
                                                       impel_range input, impel_range output,
                                                       impel_op op, impel_range initial,
                                                       impel_op combine);

IMPEL_END_DECLARATIONS

#endif
