// Algorithms that compute each element on its own: each is one map.
#include <impel/transform.h>

#include "algorithms/lowering/condition.h"
#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/tasks.h"
#include <inttypes.h>

impel_status impel_for_each(const impel_policy *policy, impel_range input, impel_op action)
{
    lowering *job = lowering_begin(__func__, policy);
    const source in = open_input(job, "input", &input, APART);
    const function op = open_function(job, "action", &action);
    expr effect = function_run(job, &op, in.elements);
    add_map(job, in.length, effect, expr_discard(job, effect->type));
    return lowering_finish(job);
}

impel_status impel_transform(const impel_policy *policy, impel_range input, impel_range output,
                             impel_op op)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_output(job, "output", &output, input.count);
    const source in = open_input(job, "input", &input, IN_PLACE);
    const function map = open_function(job, "op", &op);
    write_elements(job, in.length, function_map(job, &map, in.elements), &out);
    return lowering_finish(job);
}

impel_status impel_transform_if(const impel_policy *policy, impel_range input, impel_range output,
                                impel_op op, impel_op predicate)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_output(job, "output", &output, input.count);
    source in = open_input(job, "input", &input, IN_PLACE);
    const function map = open_function(job, "op", &op);
    const function passes = open_predicate(job, "predicate", &predicate, &in);

    expr element = expr_argument(job, 0, in.elements->type);
    expr value = function_map(job, &map, element);
    expr target = expr_store(job, element, value, write_among(job, &out, value->type, in.length));
    add_map(job, in.length, in.elements,
            expr_store_if(job, function_test(job, &passes, element), target));
    return lowering_finish(job);
}

impel_status impel_fill(const impel_policy *policy, impel_range output, impel_range value)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_output_whole(job, "output", &output);
    expr each = open_value(job, "value", &value);
    each = convert_argument(job, "value", each, sink_type(job, &out, each->type));
    write_elements(job, sink_length(job, &out), each, &out);
    return lowering_finish(job);
}

impel_status impel_generate(const impel_policy *policy, impel_range output, impel_op generator)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_output_whole(job, "output", &output);
    const function op = open_function(job, "generator", &generator);
    write_elements(job, sink_length(job, &out), function_apply(job, &op, NULL, 0), &out);
    return lowering_finish(job);
}

impel_status impel_sequence(const impel_policy *policy, impel_range output, impel_range first,
                            impel_range step)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_output_whole(job, "output", &output);
    expr start = open_value(job, "first", &first);
    const impel_type *type = sink_type(job, &out, start->type);
    const impel_type *working = type_is_half(type) ? type_f32() : type;
    if (!type_is_integer(working) && !type_is_float(working))
        call_fail(job->call, IMPEL_ERROR_TYPE, "`output` has type %s, not a number type",
                  type->name);

    start = convert_argument(job, "first", start, working);
    expr offset = expr_times(job, expr_cast(job, expr_index(job), working),
                             open_value_as(job, "step", &step, working));
    write_elements(job, sink_length(job, &out), expr_cast(job, expr_plus(job, start, offset), type),
                   &out);
    return lowering_finish(job);
}

// A float type is always accepted, although it may round the index.
static bool can_take_index(const impel_type *type, uint64_t index)
{
    return type_is_float(type) || type_is_half(type) ||
           (type_is_number(type) && integer_maximum(type) >= index);
}

impel_status impel_tabulate(const impel_policy *policy, impel_range output, impel_op op)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_output_whole(job, "output", &output);
    const function map = open_function(job, "op", &op);

    const impel_type *type = function_argument_type(&map, 0);
    type = type ? type : sink_type(job, &out, type_u64());
    const uint64_t last = out.capacity == 0 ? 0 : out.capacity - 1;
    if (!can_take_index(type, last)) {
        call_fail(job->call, IMPEL_ERROR_TYPE,
                  "`op` takes %s, which cannot hold the index %" PRIu64, type->name, last);
    }
    expr index = expr_cast(job, expr_index(job), type);
    write_elements(job, sink_length(job, &out), function_map(job, &map, index), &out);
    return lowering_finish(job);
}

impel_status impel_adjacent_difference(const impel_policy *policy, impel_range input,
                                       impel_range output, impel_op op)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_output(job, "output", &output, input.count);
    const source in = open_input(job, "input", &input, IN_PLACE);
    const function subtract = open_function(job, "op", &op);

    expr elements = in.is_overwritten ? materialize(job, in.length, in.elements) : in.elements;
    expr difference = function_map2(job, &subtract, elements, expr_neighbor(job, elements, -1));
    difference = convert_for_output(job, difference, &out);
    expr first = convert_argument(job, "input", elements, difference->type);
    write_elements(job, in.length, expr_first_or(job, first, difference), &out);
    return lowering_finish(job);
}

static expr replaced(lowering *job, expr elements, expr condition, const impel_range *new_value)
{
    return expr_choose(job, condition, open_value_as(job, "new_value", new_value, elements->type),
                       elements);
}

impel_status impel_replace(const impel_policy *policy, impel_range range, impel_range old_value,
                           impel_range new_value)
{
    lowering *job = lowering_begin(__func__, policy);
    const source in = open_mutable(job, "range", &range);
    expr condition = equals_value(job, in.elements, "old_value", &old_value);
    add_map(job, in.length, replaced(job, in.elements, condition, &new_value), in.target);
    return lowering_finish(job);
}

impel_status impel_replace_if(const impel_policy *policy, impel_range range, impel_op predicate,
                              impel_range new_value)
{
    lowering *job = lowering_begin(__func__, policy);
    source in = open_mutable(job, "range", &range);
    expr condition = passes_predicate(job, &in, &predicate);
    add_map(job, in.length, replaced(job, in.elements, condition, &new_value), in.target);
    return lowering_finish(job);
}

impel_status impel_replace_copy(const impel_policy *policy, impel_range input, impel_range output,
                                impel_range old_value, impel_range new_value)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_output(job, "output", &output, input.count);
    const source in = open_input(job, "input", &input, APART);
    expr condition = equals_value(job, in.elements, "old_value", &old_value);
    expr kept = convert_for_output(job, in.elements, &out);
    write_elements(job, in.length, replaced(job, kept, condition, &new_value), &out);
    return lowering_finish(job);
}

impel_status impel_replace_copy_if(const impel_policy *policy, impel_range input,
                                   impel_range output, impel_op predicate, impel_range new_value)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_output(job, "output", &output, input.count);
    source in = open_input(job, "input", &input, APART);
    expr condition = passes_predicate(job, &in, &predicate);
    expr kept = convert_for_output(job, in.elements, &out);
    write_elements(job, in.length, replaced(job, kept, condition, &new_value), &out);
    return lowering_finish(job);
}
