// Run-length encoding and decoding.
#include <impel/select.h>

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/function.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/tasks.h"

impel_status impel_run_length_encode(const impel_policy *policy, impel_range input,
                                     impel_range values_out, impel_range lengths_out,
                                     impel_range count)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink run_values = open_output_up_to(job, "values_out", &values_out, input.count);
    const sink run_lengths = open_output_up_to(job, "lengths_out", &lengths_out, input.count);
    const sink run_count = open_result(job, "count", &count);
    const source in = open_input(job, "input", &input, APART);
    const function equal = function_equal("input");
    const impel_type *type = sink_count_type(job, &run_lengths, in.length.capacity);

    impel_reduce_by_key_task runs = {.keys = in.elements, .values = expr_integer(job, type, 1)};
    runs.equal = function_comparison(job, &equal, in.elements->type);
    runs.combine = sum_operator(job, type);
    runs.keys_out = write_some(job, &run_values, in.elements->type);
    runs.values_out = write_some(job, &run_lengths, type);
    runs.out_capacity = min_u64(run_values.capacity, run_lengths.capacity);
    runs.count = write_count(job, &run_count, in.length.capacity);
    add_reduce_by_key_task(job, in.length, runs);
    return lowering_finish(job);
}

// Whether the lengths come from a narrower unsigned type. If so, none can be negative.
// expr_checked must not skip such checks by itself: its other bounds are capacities, and a kernel
// pack relies on a view having the same form at every capacity.
static bool is_widened_unsigned(expr lengths)
{
    if (lengths->kind != IMPEL_VIEW_CAST)
        return false;
    const impel_type *const given = lengths->children[0]->type;
    return type_is_integer(given) && !type_is_signed_integer(given) &&
           given->size < sizeof(uint64_t);
}

// A sum that would wrap stays at the greatest number, which no output has room for.
IMPEL_COMBINE(saturated_sum, uint64_t, { return a + b < a ? ~0UL : a + b; });

// Only lengths of 64 bits can add up to more than a total holds.
static expr sum_of_lengths(lowering *job, const impel_range *lengths)
{
    if (!lengths->type || lengths->type->size < sizeof(uint64_t))
        return sum_operator(job, type_u64());
    const expr arguments[] = {expr_argument(job, 0, type_u64()), expr_argument(job, 1, type_u64())};
    return function_call(job, saturated_sum, arguments, 2);
}

impel_status impel_run_length_decode(const impel_policy *policy, impel_range values,
                                     impel_range lengths, impel_range output, impel_range count)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_output_up_to(job, "output", &output, UINT64_MAX);
    const sink total_out = open_result(job, "count", &count);
    source value = open_input(job, "values", &values, APART);
    source run = open_indices(job, "lengths", &lengths);
    join_lengths(job, &value, &run);

    expr ends = expr_temporary(job, type_u64(), run.length.capacity);
    expr not_negative = is_widened_unsigned(run.elements)
                            ? run.elements
                            : expr_checked(job, run.elements, INT64_MAX);
    add_scan_task(job, run.length,
                  (impel_scan_task){not_negative, sum_of_lengths(job, &lengths), NULL, ends});
    expr total = element_last(job, ends, run.length);

    const bool is_kept = out.range && !(out.range->flags & RANGE_ENDLESS);
    if (is_kept) {
        const impel_length length = {out.capacity, total};
        expr repeated = convert_for_output(job, value.elements, &out);
        add_run_length_decode_task(
            job, length,
            (impel_run_length_decode_task){run.length, ends, repeated,
                                           write_all(job, &out, repeated->type, length)});
    } else {
        // With no output to bound the total, only the count's own type does.
        const uint64_t most = integer_maximum(sink_count_type(job, &total_out, 0));
        total = expr_checked(job, total, min_u64(most, UINT64_MAX - 1) + 1);
    }
    add_map(job, length_fixed(1), total, write_count(job, &total_out, is_kept ? out.capacity : 0));
    return lowering_finish(job);
}
