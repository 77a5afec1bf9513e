// Reductions: totals, counts and extremes.
#include <impel/reduce.h>

#include "algorithms/lowering/combiner.h"
#include "algorithms/lowering/condition.h"
#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/reproducible.h"

static void add_total(lowering *job, const source *input, const impel_range *initial,
                      const combiner *combine, const sink *result)
{
    impel_reduce_task reduce = {.combine = combiner_operator(job, combine)};
    reduce.input = convert_argument(job, input->name, input->elements, combine->type);
    reduce.initial = open_value_as(job, "initial", initial, combine->type);
    const totals_target total =
        begin_totals(job, length_fixed(1), write_result(job, result, combine->type));
    reduce.output = total.view;
    add_reduce(job, input->length, reduce);
    end_totals(job, &total);
}

impel_status impel_reduce(const impel_policy *policy, impel_range input, impel_range initial,
                          impel_op combine, impel_range result)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_result(job, "result", &result);
    const source in = open_input(job, "input", &input, APART);
    const combiner total = open_combiner(job, &combine, &out, in.elements->type);
    add_total(job, &in, &initial, &total, &out);
    return lowering_finish(job);
}

impel_status impel_transform_reduce(const impel_policy *policy, impel_range input, impel_op op,
                                    impel_range initial, impel_op combine, impel_range result)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_result(job, "result", &result);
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
    const sink out = open_result(job, "result", &result);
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

// A scan has the fixed order; each run's total is its last running total.
static void add_runs_in_fixed_order(lowering *job, impel_length length, const function *equal,
                                    const combiner *combine, const impel_reduce_by_key_task *runs)
{
    expr totals = expr_temporary(job, combine->type, length.capacity);
    expr is_head = run_starts(job, equal, runs->keys, runs->keys);
    add_inclusive_scan_in_segments(job, length, combine, runs->values, is_head, totals);
    add_select(job, length,
               (impel_select_task){.input = totals,
                                   .keep = run_ends(job, equal, runs->keys, length),
                                   .selected = runs->values_out,
                                   .selected_capacity = runs->out_capacity,
                                   .count = expr_discard(job, type_u64())});
    add_select(job, length,
               (impel_select_task){.input = runs->keys,
                                   .keep = is_head,
                                   .selected = runs->keys_out,
                                   .selected_capacity = runs->out_capacity,
                                   .count = runs->count});
}

impel_status impel_reduce_by_key(const impel_policy *policy, impel_range keys, impel_range values,
                                 impel_range keys_out, impel_range values_out, impel_op equal,
                                 impel_op combine, impel_range count)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink run_keys = open_output_up_to(job, "keys_out", &keys_out, keys.count);
    const sink run_totals = open_output_up_to(job, "values_out", &values_out, keys.count);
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
        add_runs_in_fixed_order(job, key.length, &same, &total, &runs);
    else
        add_reduce_by_key(job, key.length, runs);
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

// Candidates for the least or the greatest element: (key, index) pairs, and how their keys compare.
typedef struct contest {
    expr entries;
    impel_length length;
    function less;
} contest;

typedef enum extreme {
    LEAST,
    GREATEST,
} extreme;

static contest open_contest(lowering *job, const impel_range *input, const impel_op *less)
{
    const source in = open_input(job, "input", input, APART);
    contest all = {NULL, in.length, open_function(job, "less", less)};
    expr index = expr_cast(job, expr_index(job), type_for_count(in.length.capacity));
    all.entries = expr_pair(job, function_take_keys(job, &all.less, in.elements), index);
    return all;
}

// The earlier entry wins a tie.
static expr winner(lowering *job, const contest *all, extreme wanted, expr earlier, expr later)
{
    expr a = expr_field(job, earlier, 0);
    expr b = expr_field(job, later, 0);
    expr later_wins = wanted == LEAST ? function_compare(job, &all->less, b, a)
                                      : function_compare(job, &all->less, a, b);
    return expr_choose(job, later_wins, later, earlier);
}

// Takes an entry. With no entries the total is zero bytes, and index 0 is then the length.
static expr write_winner(lowering *job, const contest *all, const sink *index)
{
    expr entry = expr_argument(job, 0, all->entries->type);
    return expr_store(job, entry, expr_cast(job, expr_field(job, entry, 1), type_u64()),
                      write_count(job, index, all->length.capacity));
}

static impel_status find_extreme(lowering *job, extreme wanted, const impel_range *input,
                                 const impel_op *less, const impel_range *index)
{
    const sink out = open_result(job, "index", index);
    const contest all = open_contest(job, input, less);
    expr best = winner(job, &all, wanted, expr_argument(job, 0, all.entries->type),
                       expr_argument(job, 1, all.entries->type));
    add_reduce(job, all.length,
               (impel_reduce_task){all.entries, best, NULL, write_winner(job, &all, &out)});
    return lowering_finish(job);
}

impel_status impel_min_element(const impel_policy *policy, impel_range input, impel_op less,
                               impel_range index)
{
    return find_extreme(lowering_begin(__func__, policy), LEAST, &input, &less, &index);
}

impel_status impel_max_element(const impel_policy *policy, impel_range input, impel_op less,
                               impel_range index)
{
    return find_extreme(lowering_begin(__func__, policy), GREATEST, &input, &less, &index);
}

impel_status impel_minmax_element(const impel_policy *policy, impel_range input, impel_op less,
                                  impel_range min_index, impel_range max_index)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink least_out = open_result(job, "min_index", &min_index);
    const sink greatest_out = open_result(job, "max_index", &max_index);
    const contest all = open_contest(job, &input, &less);

    expr both = expr_pair(job, all.entries, all.entries);
    expr a = expr_argument(job, 0, both->type);
    expr b = expr_argument(job, 1, both->type);
    expr least = winner(job, &all, LEAST, expr_field(job, a, 0), expr_field(job, b, 0));
    expr greatest = winner(job, &all, GREATEST, expr_field(job, a, 1), expr_field(job, b, 1));
    expr least_target = write_winner(job, &all, &least_out);
    expr output = expr_pair(job, least_target, write_winner(job, &all, &greatest_out));
    add_reduce(job, all.length,
               (impel_reduce_task){both, expr_pair(job, least, greatest), NULL, output});
    return lowering_finish(job);
}
