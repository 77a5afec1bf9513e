// Applies and takes apart the adapters: impel_by, impel_by_bits and impel_by_columns.
#ifndef ALGORITHMS_LOWERING_ADAPTERS_H
#define ALGORITHMS_LOWERING_ADAPTERS_H

#include "algorithms/lowering/function.h"

// Applies an adapter as a comparison. Algorithms use function_compare, which takes any operator.
expr apply_adapter(lowering *job, const function *adapter, const expr arguments[2]);

// If `*compare` is impel_by(key, inner), returns key(elements) and sets `*compare` to `inner`,
// repeating for a nested impel_by. Otherwise returns `elements`.
expr function_take_keys(lowering *job, function *compare, expr elements);

// Checks that impel_by_bits suits `type`, and gives the comparison inside it.
function function_inside_bits(lowering *job, const function *by_bits, const impel_type *type);

// Checks that impel_by_columns suits `type`, and returns how many comparisons it has. Returns 0 if
// the call has failed.
uint32_t function_compared_columns(lowering *job, const function *by_columns,
                                   const impel_type *type);

// How many operators an impel_by_columns has, and the one at `position`.
uint32_t function_column_count(const function *by_columns);
function function_for_column(const function *by_columns, uint32_t position);

#endif
