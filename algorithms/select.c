// Stream compaction: the algorithms that keep some elements and pack them together. Also run-length
// encoding and decoding.
#include <impel/select.h>

#include "algorithms/lowering/condition.h"
#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/in_place.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/table.h"
#include "algorithms/lowering/tasks.h"

// The ranges of one selection. The algorithm then says what to keep.
typedef struct selection {
    sink count;
    table columns;
    expr key; // of the row that is being tested
} selection;

// `keys_out` and `values_out` are NULL for a selection in place. `values` and `values_out` are NULL
// except in the _by_key forms.
static selection open_selection(lowering *job, const impel_range *keys, const impel_range *values,
                                const impel_range *keys_out, const impel_range *values_out,
                                const impel_range *count)
{
    selection picks = {.count = open_result(job, "count", count)};
    picks.columns = keys_out ? open_table_copy(job, keys, values, keys_out, values_out, keys->count)
                             : open_table(job, keys, values);
    const rows input = picks.columns.elements;
    picks.key = rows_split(job, expr_argument(job, 0, rows_joined(job, input)->type), input).keys;
    return picks;
}

static impel_status finish_selection(lowering *job, const selection *picks, expr keep)
{
    const table *columns = &picks->columns;
    const impel_length length = columns->keys.length;
    impel_select_task select = {.input = rows_joined(job, columns->elements),
                                .keep = keep,
                                .selected = rows_joined(job, columns->targets),
                                .selected_capacity = columns->capacity,
                                .count = write_count(job, &picks->count, length.capacity)};
    if (columns->keys.is_overwritten)
        add_selection_in_place(job, length, select, NULL);
    else
        add_select_task(job, length, select);
    return lowering_finish(job);
}

static expr passes(lowering *job, selection *picks, const impel_op *predicate)
{
    const function test = open_predicate(job, "predicate", predicate, &picks->columns.keys);
    return function_test(job, &test, picks->key);
}

static expr differs(lowering *job, const selection *picks, const impel_range *value)
{
    return expr_not(job, equals_value(job, picks->key, "value", value));
}

static expr starts_run(lowering *job, const selection *picks, const impel_op *equal)
{
    const function same = open_function(job, "equal", equal);
    return run_starts(job, &same, picks->columns.elements.keys, picks->key);
}

impel_status impel_copy_if(const impel_policy *policy, impel_range input, impel_range output,
                           impel_op predicate, impel_range count)
{
    lowering *job = lowering_begin(__func__, policy);
    selection picks = open_selection(job, &input, NULL, &output, NULL, &count);
    return finish_selection(job, &picks, passes(job, &picks, &predicate));
}

impel_status impel_remove(const impel_policy *policy, impel_range range, impel_range value,
                          impel_range count)
{
    lowering *job = lowering_begin(__func__, policy);
    const selection picks = open_selection(job, &range, NULL, NULL, NULL, &count);
    return finish_selection(job, &picks, differs(job, &picks, &value));
}

impel_status impel_remove_if(const impel_policy *policy, impel_range range, impel_op predicate,
                             impel_range count)
{
    lowering *job = lowering_begin(__func__, policy);
    selection picks = open_selection(job, &range, NULL, NULL, NULL, &count);
    return finish_selection(job, &picks, expr_not(job, passes(job, &picks, &predicate)));
}

impel_status impel_remove_copy(const impel_policy *policy, impel_range input, impel_range output,
                               impel_range value, impel_range count)
{
    lowering *job = lowering_begin(__func__, policy);
    const selection picks = open_selection(job, &input, NULL, &output, NULL, &count);
    return finish_selection(job, &picks, differs(job, &picks, &value));
}

impel_status impel_remove_copy_if(const impel_policy *policy, impel_range input, impel_range output,
                                  impel_op predicate, impel_range count)
{
    lowering *job = lowering_begin(__func__, policy);
    selection picks = open_selection(job, &input, NULL, &output, NULL, &count);
    return finish_selection(job, &picks, expr_not(job, passes(job, &picks, &predicate)));
}

impel_status impel_unique(const impel_policy *policy, impel_range range, impel_op equal,
                          impel_range count)
{
    lowering *job = lowering_begin(__func__, policy);
    const selection picks = open_selection(job, &range, NULL, NULL, NULL, &count);
    return finish_selection(job, &picks, starts_run(job, &picks, &equal));
}

impel_status impel_unique_copy(const impel_policy *policy, impel_range input, impel_range output,
                               impel_op equal, impel_range count)
{
    lowering *job = lowering_begin(__func__, policy);
    const selection picks = open_selection(job, &input, NULL, &output, NULL, &count);
    return finish_selection(job, &picks, starts_run(job, &picks, &equal));
}

impel_status impel_unique_by_key(const impel_policy *policy, impel_range keys, impel_range values,
                                 impel_op equal, impel_range count)
{
    lowering *job = lowering_begin(__func__, policy);
    const selection picks = open_selection(job, &keys, &values, NULL, NULL, &count);
    return finish_selection(job, &picks, starts_run(job, &picks, &equal));
}

impel_status impel_unique_by_key_copy(const impel_policy *policy, impel_range keys,
                                      impel_range values, impel_range keys_out,
                                      impel_range values_out, impel_op equal, impel_range count)
{
    lowering *job = lowering_begin(__func__, policy);
    const selection picks = open_selection(job, &keys, &values, &keys_out, &values_out, &count);
    return finish_selection(job, &picks, starts_run(job, &picks, &equal));
}

impel_status impel_unique_count(const impel_policy *policy, impel_range input, impel_op equal,
                                impel_range count)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_result(job, "count", &count);
    const source in = open_input(job, "input", &input, APART);
    const function same = open_function(job, "equal", &equal);
    add_count(job, in.length, run_starts(job, &same, in.elements, in.elements), &out);
    return lowering_finish(job);
}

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
    expr not_negative = expr_checked(job, run.elements, INT64_MAX);
    add_scan_task(job, run.length,
                  (impel_scan_task){not_negative, sum_operator(job, type_u64()), NULL, ends});
    expr total = element_last(job, ends, run.length);

    const bool is_kept = out.range && !(out.range->flags & RANGE_ENDLESS);
    if (is_kept) {
        const impel_length length = {out.capacity, total};
        expr repeated = convert_for_output(job, value.elements, &out);
        add_run_length_decode_task(
            job, length,
            (impel_run_length_decode_task){run.length, ends, repeated,
                                           write_all(job, &out, repeated->type, length)});
    }
    add_map(job, length_fixed(1), total, write_count(job, &total_out, is_kept ? out.capacity : 0));
    return lowering_finish(job);
}
