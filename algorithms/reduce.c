// Reductions: totals, counts and extremes.
#include <impel/reduce.h>

#include "algorithms/lowering/combiner.h"
#include "algorithms/lowering/condition.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/ordering.h"
#include "algorithms/lowering/reproducible.h"
#include "algorithms/lowering/tasks.h"

static void add_total(lowering *job, const source *input, const impel_range *initial,
                      const combiner *combine, const sink *result)
{
    impel_reduce_task reduce = {.combine = combiner_operator(job, combine)};
    reduce.input = convert_argument(job, input->name, input->elements, combine->type);
    reduce.initial = open_initial(job, initial, combine->type);
    const totals_target total =
        begin_totals(job, length_fixed(1), write_result(job, result, combine->type));
    reduce.output = total.view;
    add_reduce_task(job, input->length, reduce);
    end_totals(job, &total);
}

impel_status impel_reduce(const impel_policy *policy, impel_range input, impel_range initial,
                          impel_op combine, impel_range result)
{
    lowering *job = lowering_begin(__func__, policy);
    sink out = open_result(job, "result", &result);
    const source in = open_input(job, "input", &input, APART);
    const combiner total = open_combiner(job, &combine, &out, in.elements->type);
    add_total(job, &in, &initial, &total, &out);
    return lowering_finish(job);
}

impel_status impel_transform_reduce(const impel_policy *policy, impel_range input, impel_op op,
                                    impel_range initial, impel_op combine, impel_range result)
{
    lowering *job = lowering_begin(__func__, policy);
    sink out = open_result(job, "result", &result);
    source in = open_input(job, "input", &input, APART);
    const function map = open_function(job, "op", &op);
    in.name = "op(input)";
    in.elements = function_map(job, &map, in.elements);
    const combiner total = open_combiner(job, &combine, &out, in.elements->type);
    add_total(job, &in, &initial, &total, &out);
    return lowering_finish(job);
}

impel_status impel_inner_product(const impel_policy *policy, impel_range first, impel_range second,
                                 impel_range initial, impel_op combine, impel_op multiply,
                                 impel_range result)
{
    lowering *job = lowering_begin(__func__, policy);
    sink out = open_result(job, "result", &result);
    source a = open_input(job, "first", &first, APART);
    source b = open_input(job, "second", &second, APART);
    join_lengths(job, &a, &b);
    function product = open_function(job, "multiply", &multiply);
    const impel_type *term = function_result_type(&product);
    const combiner total = open_combiner(job, &combine, &out, term ? term : a.elements->type);
    product.operand_type = total.type;

    a.name = "multiply(first, second)";
    a.elements = function_map2(job, &product, a.elements, b.elements);
    add_total(job, &a, &initial, &total, &out);
    return lowering_finish(job);
}

impel_status impel_reduce_by_key(const impel_policy *policy, impel_range keys, impel_range values,
                                 impel_range keys_out, impel_range values_out, impel_op equal,
                                 impel_op combine, impel_range count)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink run_keys = open_output_up_to(job, "keys_out", &keys_out, keys.count);
    sink run_totals = open_output_up_to(job, "values_out", &values_out, keys.count);
    const sink run_count = open_result(job, "count", &count);
    source key = open_input(job, "keys", &keys, APART);
    source value = open_input(job, "values", &values, APART);
    join_lengths(job, &key, &value);
    const function same = open_function(job, "equal", &equal);
    const combiner total = open_combiner(job, &combine, &run_totals, value.elements->type);

    impel_reduce_by_key_task runs = {.keys = key.elements};
    runs.equal = function_comparison(job, &same, key.elements->type);
    runs.combine = combiner_operator(job, &total);
    runs.values = convert_argument(job, "values", value.elements, total.type);
    runs.keys_out = write_some(job, &run_keys, key.elements->type);
    runs.values_out = write_some(job, &run_totals, total.type);
    runs.out_capacity = min_u64(run_keys.capacity, run_totals.capacity);
    runs.count = write_count(job, &run_count, key.length.capacity);
    if (must_reproduce(job, total.type))
        expand_reduce_by_key(job, key.length, &runs);
    else
        add_reduce_by_key_task(job, key.length, runs);
    return lowering_finish(job);
}

impel_status impel_count(const impel_policy *policy, impel_range input, impel_range value,
                         impel_range count)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_result(job, "count", &count);
    const source in = open_input(job, "input", &input, APART);
    add_count(job, in.length, equals_value(job, in.elements, "value", &value), &out);
    return lowering_finish(job);
}

impel_status impel_count_if(const impel_policy *policy, impel_range input, impel_op predicate,
                            impel_range count)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_result(job, "count", &count);
    source in = open_input(job, "input", &input, APART);
    expr passes = passes_predicate(job, &in, &predicate);
    add_count(job, in.length, passes, &out);
    return lowering_finish(job);
}

// Either index may be NULL.
static impel_status find_extremes(lowering *job, const impel_range *input, const impel_op *less,
                                  const impel_range *min_index, const impel_range *max_index)
{
    const bool both = min_index && max_index;
    const sink least =
        min_index ? open_result(job, both ? "min_index" : "index", min_index) : (sink){0};
    const sink greatest =
        max_index ? open_result(job, both ? "max_index" : "index", max_index) : (sink){0};
    const source in = open_input(job, "input", input, APART);
    function order = open_function(job, "less", less);

    impel_extremes_task task = {.keys = compared_keys(job, &order, in.elements)};
    task.less = function_comparison(job, &order, task.keys->type);
    task.least = min_index ? write_count(job, &least, in.length.capacity) : NULL;
    task.greatest = max_index ? write_count(job, &greatest, in.length.capacity) : NULL;
    add_extremes_task(job, in.length, task);
    return lowering_finish(job);
}

impel_status impel_min_element(const impel_policy *policy, impel_range input, impel_op less,
                               impel_range index)
{
    return find_extremes(lowering_begin(__func__, policy), &input, &less, &index, NULL);
}

impel_status impel_max_element(const impel_policy *policy, impel_range input, impel_op less,
                               impel_range index)
{
    return find_extremes(lowering_begin(__func__, policy), &input, &less, NULL, &index);
}

impel_status impel_minmax_element(const impel_policy *policy, impel_range input, impel_op less,
                                  impel_range min_index, impel_range max_index)
{
    return find_extremes(lowering_begin(__func__, policy), &input, &less, &min_index, &max_index);
}
