// Sorts, and tests of order.
#include <impel/sort.h>

#include "algorithms/lowering/condition.h"
#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/sorted_rows.h"

// `values` may be NULL.
static impel_status sort(lowering *job, const impel_range *keys, const impel_range *values,
                         const impel_op *less)
{
    const table columns = open_table(job, keys, values);
    const function order = open_function(job, "less", less);
    add_sorted_rows(job, &(sort_request){columns.keys.length, &order, columns.elements,
                                         columns.targets, .in_place = true});
    return lowering_finish(job);
}

impel_status impel_sort(const impel_policy *policy, impel_range range, impel_op less)
{
    return sort(lowering_begin(__func__, policy), &range, NULL, &less);
}

impel_status impel_stable_sort(const impel_policy *policy, impel_range range, impel_op less)
{
    return sort(lowering_begin(__func__, policy), &range, NULL, &less);
}

impel_status impel_sort_by_key(const impel_policy *policy, impel_range keys, impel_range values,
                               impel_op less)
{
    return sort(lowering_begin(__func__, policy), &keys, &values, &less);
}

impel_status impel_stable_sort_by_key(const impel_policy *policy, impel_range keys,
                                      impel_range values, impel_op less)
{
    return sort(lowering_begin(__func__, policy), &keys, &values, &less);
}

// `values` and `values_out` may be NULL.
static impel_status sort_copy(lowering *job, const impel_range *keys, const impel_range *values,
                              const impel_range *keys_out, const impel_range *values_out,
                              const impel_op *less)
{
    const table columns = open_table_whole_copy(job, keys, values, keys_out, values_out, write_all);
    const function order = open_function(job, "less", less);
    add_sorted_rows(job, &(sort_request){columns.keys.length, &order, columns.elements,
                                         .targets = columns.targets});
    return lowering_finish(job);
}

impel_status impel_sort_copy(const impel_policy *policy, impel_range input, impel_range output,
                             impel_op less)
{
    return sort_copy(lowering_begin(__func__, policy), &input, NULL, &output, NULL, &less);
}

impel_status impel_sort_by_key_copy(const impel_policy *policy, impel_range keys,
                                    impel_range values, impel_range keys_out,
                                    impel_range values_out, impel_op less)
{
    return sort_copy(lowering_begin(__func__, policy), &keys, &values, &keys_out, &values_out,
                     &less);
}

impel_status impel_argsort(const impel_policy *policy, impel_range input, impel_range indices,
                           impel_op less)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_output(job, "indices", &indices, input.count);
    const source in = open_input(job, "input", &input, APART);
    const function order = open_function(job, "less", &less);

    const impel_type *type = sink_count_type(job, &out, in.length.capacity);
    const rows given = {in.elements, expr_cast(job, expr_index(job), type)};
    const rows targets = {expr_discard(job, in.elements->type),
                          write_all(job, &out, type, in.length)};
    add_sorted_rows(job, &(sort_request){in.length, &order, given, .targets = targets});
    return lowering_finish(job);
}

static expr descends(lowering *job, const source *input, const impel_op *less)
{
    const function order = open_function(job, "less", less);
    expr previous = expr_neighbor(job, input->elements, -1);
    return expr_first_or(job, expr_bool(job, false),
                         function_compare(job, &order, input->elements, previous));
}

impel_status impel_is_sorted(const impel_policy *policy, impel_range input, impel_op less,
                             impel_range result)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_result(job, "result", &result);
    const source in = open_input(job, "input", &input, APART);
    add_test(job, in.length, descends(job, &in, &less), NOWHERE, &out);
    return lowering_finish(job);
}

impel_status impel_is_sorted_until(const impel_policy *policy, impel_range input, impel_op less,
                                   impel_range index)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_result(job, "index", &index);
    const source in = open_input(job, "input", &input, APART);
    add_first_index(job, in.length, descends(job, &in, &less), &out);
    return lowering_finish(job);
}
