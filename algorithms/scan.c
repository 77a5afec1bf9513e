// Running totals, over a whole range or within runs of equal keys.
#include <impel/scan.h>

#include "algorithms/lowering/combiner.h"
#include "algorithms/lowering/condition.h"
#include "algorithms/lowering/reproducible.h"
#include "algorithms/lowering/tasks.h"

typedef void task_adder(lowering *job, impel_length length, impel_scan_task task);

// `op` and `initial` may be NULL.
static impel_status scan(lowering *job, task_adder *add_task, const impel_range *input,
                         const impel_range *output, const impel_op *op, const impel_range *initial,
                         const impel_op *combine)
{
    sink out = open_output(job, "output", output, input->count);
    source in = open_input(job, "input", input, IN_PLACE);
    if (op) {
        const function map = open_function(job, "op", op);
        in.name = "op(input)";
        in.elements = function_map(job, &map, in.elements);
    }
    const combiner total = open_combiner(job, combine, &out, in.elements->type);

    impel_scan_task task = {.combine = combiner_operator(job, &total)};
    task.input = convert_argument(job, in.name, in.elements, total.type);
    task.initial = initial ? open_initial(job, initial, total.type) : NULL;
    const totals_target totals =
        begin_totals(job, in.length, write_all(job, &out, total.type, in.length));
    task.output = totals.view;
    add_task(job, in.length, task);
    end_totals(job, &totals);
    return lowering_finish(job);
}

impel_status impel_inclusive_scan(const impel_policy *policy, impel_range input, impel_range output,
                                  impel_op combine)
{
    return scan(lowering_begin(__func__, policy), add_scan_task, &input, &output, NULL, NULL,
                &combine);
}

impel_status impel_inclusive_scan_from(const impel_policy *policy, impel_range input,
                                       impel_range output, impel_range initial, impel_op combine)
{
    return scan(lowering_begin(__func__, policy), add_scan_from_task, &input, &output, NULL,
                &initial, &combine);
}

impel_status impel_exclusive_scan(const impel_policy *policy, impel_range input, impel_range output,
                                  impel_range initial, impel_op combine)
{
    return scan(lowering_begin(__func__, policy), add_scan_task, &input, &output, NULL, &initial,
                &combine);
}

impel_status impel_transform_inclusive_scan(const impel_policy *policy, impel_range input,
                                            impel_range output, impel_op op, impel_op combine)
{
    return scan(lowering_begin(__func__, policy), add_scan_task, &input, &output, &op, NULL,
                &combine);
}

impel_status impel_transform_exclusive_scan(const impel_policy *policy, impel_range input,
                                            impel_range output, impel_op op, impel_range initial,
                                            impel_op combine)
{
    return scan(lowering_begin(__func__, policy), add_scan_task, &input, &output, &op, &initial,
                &combine);
}

// `initial` may be NULL.
static impel_status scan_by_key(lowering *job, const impel_range *keys, const impel_range *values,
                                const impel_range *output, const impel_range *initial,
                                const impel_op *equal, const impel_op *combine)
{
    sink out = open_output(job, "output", output, keys->count);
    source key = open_input(job, "keys", keys, IN_PLACE);
    source value = open_input(job, "values", values, IN_PLACE);
    join_lengths(job, &key, &value);
    const impel_length length = key.length;
    const function same = open_function(job, "equal", equal);
    const combiner total = open_combiner(job, combine, &out, value.elements->type);

    expr is_edge = initial ? run_ends(job, &same, key.elements, length)
                           : run_starts(job, &same, key.elements, key.elements);
    // If the output overwrites the keys, a key could change before its neighbour is compared with
    // it. So find all the edges first.
    if (key.is_overwritten)
        is_edge = materialize(job, length, is_edge);

    impel_scan_in_runs_task task = {.edges = is_edge, .combine = combiner_operator(job, &total)};
    if (!key.is_overwritten) {
        task.keys = key.elements;
        task.equal = function_comparison(job, &same, key.elements->type);
    }
    task.input = convert_argument(job, "values", value.elements, total.type);
    task.output = write_all(job, &out, total.type, length);
    task.initial = initial ? open_initial(job, initial, total.type) : NULL;
    add_scan_in_runs_task(job, length, task);
    return lowering_finish(job);
}

impel_status impel_inclusive_scan_by_key(const impel_policy *policy, impel_range keys,
                                         impel_range values, impel_range output, impel_op equal,
                                         impel_op combine)
{
    return scan_by_key(lowering_begin(__func__, policy), &keys, &values, &output, NULL, &equal,
                       &combine);
}

impel_status impel_exclusive_scan_by_key(const impel_policy *policy, impel_range keys,
                                         impel_range values, impel_range output,
                                         impel_range initial, impel_op equal, impel_op combine)
{
    return scan_by_key(lowering_begin(__func__, policy), &keys, &values, &output, &initial, &equal,
                       &combine);
}
