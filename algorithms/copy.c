// Copies, gathers, scatters and reversals: each is one map between two views.
#include <impel/copy.h>

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/function.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/tasks.h"

// The output's record if it is plain memory, ignoring any impel_first around it. Otherwise NULL.
static const range_record *plain_memory(const sink *output)
{
    const range_record *range = output->range;
    while (range && range->kind == RANGE_FIRST)
        range = range_child(range, 0);
    return range && range->kind == RANGE_MEMORY ? range : NULL;
}

static bool can_copy_as_bytes(const range_record *from, const range_record *to_memory)
{
    return from->kind == RANGE_MEMORY && from->type == to_memory->type &&
           from->count <= to_memory->count;
}

impel_status impel_copy(const impel_policy *policy, impel_range input, impel_range output)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_output(job, "output", &output, input.count);
    const range_record *from = open_readable(job, "input", &input);
    const range_record *to = plain_memory(&out);

    if (from && to && can_copy_as_bytes(from, to)) {
        if (!check_aliasing(job, "input", from, IN_PLACE))
            call_copy(job->call, range_storage(to), range_storage(from),
                      from->count * from->type->size);
    } else {
        const source in = open_record(job, "input", from, IN_PLACE);
        write_elements(job, in.length, in.elements, &out);
    }
    return lowering_finish(job);
}

static void add_swap(lowering *job, impel_length length, const source *a, const source *b)
{
    expr from_a = convert_argument(job, a->name, a->elements, b->target->type);
    expr from_b = convert_argument(job, b->name, b->elements, a->target->type);
    add_map(job, length, expr_pair(job, from_b, from_a), expr_pair(job, a->target, b->target));
}

impel_status impel_swap_ranges(const impel_policy *policy, impel_range first, impel_range second)
{
    lowering *job = lowering_begin(__func__, policy);
    const source_pair both = open_mutable_pair(job, "first", &first, "second", &second);
    add_swap(job, both.first.length, &both.first, &both.second);
    return lowering_finish(job);
}

static expr open_gathered(lowering *job, const impel_range *input, const source *indices,
                          const sink *output)
{
    const source in = open_input(job, "input", input, APART);
    return element_at(job, convert_for_output(job, in.elements, output), in.length,
                      indices->elements);
}

impel_status impel_gather(const impel_policy *policy, impel_range indices, impel_range input,
                          impel_range output)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_output(job, "output", &output, indices.count);
    const source at = open_indices(job, "indices", &indices);
    write_elements(job, at.length, open_gathered(job, &input, &at, &out), &out);
    return lowering_finish(job);
}

// Whether each element of `stencil` passes. The stencil must be as long as `with`; see
// join_lengths.
static expr open_condition(lowering *job, const impel_range *stencil, const impel_op *predicate,
                           source *with)
{
    source tested = open_input(job, "stencil", stencil, APART);
    const function passes = open_predicate(job, "predicate", predicate, &tested);
    join_lengths(job, with, &tested);
    return function_test(job, &passes, tested.elements);
}

// Evaluates `value`, and the index of `target`, only where `condition` holds.
static void add_map_where(lowering *job, impel_length length, expr condition, expr value,
                          expr target)
{
    expr holds = expr_argument(job, 0, condition->type);
    add_map(job, length, condition,
            expr_store_if(job, holds, expr_store(job, holds, value, target)));
}

impel_status impel_gather_if(const impel_policy *policy, impel_range indices, impel_range stencil,
                             impel_range input, impel_range output, impel_op predicate)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_output(job, "output", &output, indices.count);
    source at = open_indices(job, "indices", &indices);
    expr condition = open_condition(job, &stencil, &predicate, &at);
    expr value = open_gathered(job, &input, &at, &out);
    add_map_where(job, at.length, condition, value, write_among(job, &out, value->type, at.length));
    return lowering_finish(job);
}

// Opens the arguments of a scatter, and stores the input in `*in`. Returns a view whose element i
// is output[indices[i]].
static expr open_scattered(lowering *job, const impel_range *input, const impel_range *indices,
                           const impel_range *output, source *in)
{
    const sink out = open_output_up_to(job, "output", output, UINT64_MAX);
    *in = open_input(job, "input", input, APART);
    source at = open_indices(job, "indices", indices);
    join_lengths(job, in, &at);
    in->elements = convert_for_output(job, in->elements, &out);
    return expr_gather(job, write_some(job, &out, in->elements->type), at.elements, out.capacity);
}

impel_status impel_scatter(const impel_policy *policy, impel_range input, impel_range indices,
                           impel_range output)
{
    lowering *job = lowering_begin(__func__, policy);
    source in;
    expr target = open_scattered(job, &input, &indices, &output, &in);
    add_map(job, in.length, in.elements, target);
    return lowering_finish(job);
}

impel_status impel_scatter_if(const impel_policy *policy, impel_range input, impel_range indices,
                              impel_range stencil, impel_range output, impel_op predicate)
{
    lowering *job = lowering_begin(__func__, policy);
    source in;
    expr target = open_scattered(job, &input, &indices, &output, &in);
    expr condition = open_condition(job, &stencil, &predicate, &in);
    add_map_where(job, in.length, condition, in.elements, target);
    return lowering_finish(job);
}

impel_status impel_reverse(const impel_policy *policy, impel_range range)
{
    lowering *job = lowering_begin(__func__, policy);
    const source front = open_mutable(job, "range", &range);
    source back = front;
    back.elements = elements_reversed(job, front.elements, front.length);
    back.target = elements_reversed(job, front.target, front.length);

    const affine odd_indices = {1, 2};
    add_swap(job, length_strided(job, front.length, odd_indices, front.length.capacity / 2), &front,
             &back);
    return lowering_finish(job);
}

impel_status impel_reverse_copy(const impel_policy *policy, impel_range input, impel_range output)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_output(job, "output", &output, input.count);
    const source in = open_input(job, "input", &input, APART);
    write_elements(job, in.length, elements_reversed(job, in.elements, in.length), &out);
    return lowering_finish(job);
}
