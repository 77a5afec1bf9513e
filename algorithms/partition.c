// Partitions, which are selections that also keep what they reject.
#include <impel/partition.h>

#include "algorithms/lowering/condition.h"
#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/in_place.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/tasks.h"

// The selection puts the rejected elements at the front of a temporary, and a map then copies them
// back after the accepted ones. If the accepted ones cannot be packed in place, the back of the
// same temporary serves as their spare room.
static impel_status partition(lowering *job, const impel_range *range, const impel_op *predicate,
                              const impel_range *count)
{
    const sink count_out = open_result(job, "count", count);
    source in = open_mutable(job, "range", range);
    const function test = open_predicate(job, "predicate", predicate, &in);
    const uint64_t capacity = in.length.capacity;

    expr front = expr_temporary(job, in.elements->type, capacity);
    expr back = elements_reversed(job, front, length_fixed(capacity));
    expr accepted = expr_temporary(job, type_u64(), 1);
    expr keep = function_test(job, &test, expr_argument(job, 0, in.elements->type));
    expr counts = expr_tee(job, accepted, write_count(job, &count_out, capacity));
    add_selection_in_place(
        job, in.length,
        (impel_select_task){in.elements, keep, in.target, capacity, front, capacity, counts}, back);

    expr split = expr_broadcast(job, accepted);
    const impel_length rejected = {capacity, expr_minus(job, length_value(job, in.length), split)};
    add_map(job, rejected, front,
            expr_gather(job, in.target, expr_plus(job, expr_index(job), split), capacity));
    return lowering_finish(job);
}

impel_status impel_partition(const impel_policy *policy, impel_range range, impel_op predicate,
                             impel_range count)
{
    return partition(lowering_begin(__func__, policy), &range, &predicate, &count);
}

impel_status impel_stable_partition(const impel_policy *policy, impel_range range,
                                    impel_op predicate, impel_range count)
{
    return partition(lowering_begin(__func__, policy), &range, &predicate, &count);
}

// A selection from `input` into `output`. Its count is discarded unless the caller sets it.
static impel_select_task selection_into(lowering *job, const source *input, expr keep,
                                        const sink *output)
{
    return (impel_select_task){.input = input->elements,
                               .keep = keep,
                               .selected = write_some(job, output, input->elements->type),
                               .selected_capacity = output->capacity,
                               .count = expr_discard(job, type_u64())};
}

static impel_status partition_copy(lowering *job, const impel_range *input,
                                   const impel_range *accepted, const impel_range *rejected,
                                   const impel_op *predicate, const impel_range *count)
{
    const sink accepted_out = open_output_up_to(job, "accepted", accepted, input->count);
    const sink rejected_out = open_output_up_to(job, "rejected", rejected, input->count);
    const sink count_out = open_result(job, "count", count);
    source in = open_input(job, "input", input, APART);
    const function test = open_predicate(job, "predicate", predicate, &in);

    expr keep = function_test(job, &test, expr_argument(job, 0, in.elements->type));
    impel_select_task select = selection_into(job, &in, keep, &accepted_out);
    select.rejected = write_some(job, &rejected_out, in.elements->type);
    select.rejected_capacity = rejected_out.capacity;
    select.count = write_count(job, &count_out, in.length.capacity);
    add_select_task(job, in.length, select);
    return lowering_finish(job);
}

impel_status impel_partition_copy(const impel_policy *policy, impel_range input,
                                  impel_range accepted, impel_range rejected, impel_op predicate,
                                  impel_range count)
{
    return partition_copy(lowering_begin(__func__, policy), &input, &accepted, &rejected,
                          &predicate, &count);
}

impel_status impel_stable_partition_copy(const impel_policy *policy, impel_range input,
                                         impel_range accepted, impel_range rejected,
                                         impel_op predicate, impel_range count)
{
    return partition_copy(lowering_begin(__func__, policy), &input, &accepted, &rejected,
                          &predicate, &count);
}

impel_status impel_partition_point(const impel_policy *policy, impel_range input,
                                   impel_op predicate, impel_range index)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_result(job, "index", &index);
    source in = open_input(job, "input", &input, APART);
    expr passes = passes_predicate(job, &in, &predicate);
    add_first_index(job, in.length, expr_not(job, passes), &out);
    return lowering_finish(job);
}

impel_status impel_is_partitioned(const impel_policy *policy, impel_range input, impel_op predicate,
                                  impel_range result)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_result(job, "result", &result);
    source in = open_input(job, "input", &input, APART);
    expr passes = passes_predicate(job, &in, &predicate);
    expr after_failure = expr_not(job, expr_neighbor(job, passes, -1));
    expr misplaced = expr_and(job, after_failure, passes);
    add_test(job, in.length, expr_first_or(job, expr_bool(job, false), misplaced), NOWHERE, &out);
    return lowering_finish(job);
}

// Each output has its own selection. Three passes over the input move no more bytes than two passes
// with a temporary between them.
impel_status impel_three_way_partition(const impel_policy *policy, impel_range input,
                                       impel_range first, impel_range second, impel_range rest,
                                       impel_op in_first, impel_op in_second,
                                       impel_range first_count, impel_range second_count)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink first_out = open_output_up_to(job, "first", &first, input.count);
    const sink second_out = open_output_up_to(job, "second", &second, input.count);
    const sink rest_out = open_output_up_to(job, "rest", &rest, input.count);
    const sink first_count_out = open_result(job, "first_count", &first_count);
    const sink second_count_out = open_result(job, "second_count", &second_count);
    source in = open_input(job, "input", &input, APART);
    const function first_test = open_predicate(job, "in_first", &in_first, &in);
    const function second_test = open_predicate(job, "in_second", &in_second, &in);

    expr element = expr_argument(job, 0, in.elements->type);
    expr no = expr_bool(job, false);
    expr is_first = function_test(job, &first_test, element);
    expr passes_second = function_test(job, &second_test, element);
    expr is_second = expr_choose(job, is_first, no, passes_second);
    expr is_rest = expr_choose(job, is_first, no, expr_not(job, passes_second));

    impel_select_task parts[3];
    parts[0] = selection_into(job, &in, is_first, &first_out);
    parts[0].count = write_count(job, &first_count_out, in.length.capacity);
    parts[1] = selection_into(job, &in, is_second, &second_out);
    parts[1].count = write_count(job, &second_count_out, in.length.capacity);
    parts[2] = selection_into(job, &in, is_rest, &rest_out);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        add_select_task(job, in.length, parts[i]);
    return lowering_finish(job);
}
