// Sorts, and tests of order.
#include <impel/sort.h>

#include "algorithms/lowering/condition.h"
#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/ordering.h"
#include "algorithms/lowering/tasks.h"

// `values` may be NULL.
static impel_status sort(lowering *job, const impel_range *keys, const impel_range *values,
                         const impel_op *less)
{
    const table columns = open_table(job, keys, values);
    const function order = open_function(job, "less", less);
    const impel_length length = columns.keys.length;
    const keyed_rows keyed = open_keyed_rows(job, &order, columns.elements);
    const rows sorted = sorted_in_place(job, (sorting){length, keyed.order, NULL}, keyed.columns);
    add_row_copy(job, length, unkeyed(job, &keyed, sorted, columns.elements), columns.targets);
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

impel_status impel_argsort(const impel_policy *policy, impel_range input, impel_range indices,
                           impel_op less)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_output(job, "indices", &indices, input.count);
    const source in = open_input(job, "input", &input, APART);
    const function order = open_function(job, "less", &less);

    const impel_type *type = sink_count_type(job, &out, in.length.capacity);
    const keyed_rows keyed = open_keyed_rows(job, &order, (rows){in.elements, NULL});
    const rows unsorted = {keyed.columns.keys, expr_cast(job, expr_index(job), type)};
    expr target = write_all(job, &out, type, in.length);
    expr sorted = sorted_values(job, (sorting){in.length, keyed.order, NULL}, unsorted, target);
    if (sorted != target)
        add_map(job, in.length, sorted, target);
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
