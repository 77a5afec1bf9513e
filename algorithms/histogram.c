// Histograms: an expression gives each sample's bin, and the histogram task counts the bins.
#include <impel/histogram.h>

#include "algorithms/lowering/builtin.h"
#include "algorithms/lowering/combiner.h"
#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/float_bins.h"
#include "algorithms/lowering/function.h"
#include "algorithms/lowering/halves.h"
#include "algorithms/lowering/integer_bins.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/tasks.h"
#include <inttypes.h>

static sink open_counts(lowering *job, const impel_range *counts)
{
    const sink out = open_output_whole(job, "counts", counts);
    if (out.capacity >= UINT32_MAX) {
        call_fail(job->call, IMPEL_ERROR_LIMIT,
                  "`counts` has %" PRIu64 " bins, which is not below the limit of 2^32 - 1",
                  out.capacity);
    }
    return out;
}

static void add_counts(lowering *job, impel_length length, expr bins, const sink *counts)
{
    const impel_length bin_count = sink_length(job, counts);
    const impel_type *type = sink_count_type(job, counts, length.capacity);
    expr target = write_all(job, counts, type, bin_count);
    if (bin_count.capacity == 0)
        return;

    const impel_type *counter = type->size == sizeof(uint64_t) ? type_u64() : type_u32();
    const bool is_direct =
        target->kind == IMPEL_VIEW_MEMORY && type->size == counter->size && !bin_count.count;
    expr tallies = is_direct ? expr_reinterpret(job, target, 0, counter)
                             : expr_temporary(job, counter, bin_count.capacity);
    add_histogram_task(job, length,
                       (impel_histogram_task){bins, tallies, (uint32_t)bin_count.capacity});
    if (!is_direct)
        add_map(job, bin_count, expr_cast(job, tallies, type), target);
}

// The first candidate type that holds the samples and both limits. It may be wider than the
// samples, so that 256 can be the upper limit for bytes. bool itself is never chosen.
static const impel_type *type_for_levels(lowering *job, expr samples, expr lower, expr upper)
{
    const impel_type *const candidates[] = {samples->type, impel_type_number(IMPEL_KIND_I64),
                                            type_u64(), impel_type_number(IMPEL_KIND_F64)};
    for (size_t i = samples->type == type_bool(); i < COUNT_OF(candidates); i++) {
        const impel_type *type = candidates[i];
        if (type_is_number(type) && expr_converts(samples, type) && expr_converts(lower, type) &&
            expr_converts(upper, type))
            return type;
    }
    call_fail(job->call, IMPEL_ERROR_TYPE,
              "no number type holds `samples` of %s, `lower` of %s and `upper` of %s",
              samples->type->name, lower->type->name, upper->type->name);
    return type_u64();
}

// Converts a limit to `type`. A constant limit for float samples is left as it is, so that it loses
// no precision.
static expr as_limit(lowering *job, expr limit, const impel_type *type)
{
    const bool is_kept = limit->kind == IMPEL_VIEW_CONSTANT && type_is_float(type);
    return is_kept ? limit : expr_convert(job, limit, type);
}

static void check_levels(lowering *job, expr lower, expr upper)
{
    if (lower->kind == IMPEL_VIEW_CONSTANT && upper->kind == IMPEL_VIEW_CONSTANT &&
        call_ok(job->call) && !(expr_number(lower) < expr_number(upper)))
        call_fail(job->call, IMPEL_ERROR_ARGUMENT, "`lower` is not below `upper`");
}

impel_status impel_histogram_even(const impel_policy *policy, impel_range samples,
                                  impel_range counts, impel_range lower, impel_range upper)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_counts(job, &counts);
    const source in = open_input(job, "samples", &samples, APART);
    expr low = half_widened(job, open_value(job, "lower", &lower));
    expr high = half_widened(job, open_value(job, "upper", &upper));
    expr sample = half_widened(job, in.elements);

    const impel_type *type = type_for_levels(job, sample, low, high);
    sample = expr_convert(job, sample, type);
    low = as_limit(job, low, type);
    high = as_limit(job, high, type);
    check_levels(job, low, high);

    expr bins = expr_cast(job, length_value(job, sink_length(job, &out)), type_u32());
    add_counts(job, in.length,
               type_is_float(type) ? float_bin(job, sample, low, high, bins)
                                   : integer_bin(job, in.elements, low, high, bins),
               &out);
    return lowering_finish(job);
}

impel_status impel_histogram_range(const impel_policy *policy, impel_range samples,
                                   impel_range edges, impel_range counts)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_counts(job, &counts);
    source in = open_input(job, "samples", &samples, APART);
    source edge = open_input(job, "edges", &edges, APART);
    if (edge.length.capacity != out.capacity + 1) {
        call_fail(job->call, IMPEL_ERROR_LENGTH,
                  "`edges` has length %" PRIu64 ", but the %" PRIu64
                  " bins of `counts` need one more edge",
                  edge.length.capacity, out.capacity);
    }
    join_types(job, &in, &edge);

    expr sample = expr_argument(job, 2, in.elements->type);
    expr is_below = builtin_apply(job, "samples", IMPEL_BUILTIN_LESS, sample, edge.elements);
    expr edge_count = length_checked(job, edge.length);
    expr reached = expr_search(job, in.elements, edge_count, expr_not(job, is_below));
    // The bin is the number of edges reached, minus 1. For a sample below the first edge, or at or
    // above the last, that must come out past the last bin.
    if (edge.length.count)
        reached = expr_choose(job, expr_less(job, reached, edge_count), reached, expr_u64(job, 0));
    add_counts(
        job, in.length,
        expr_minus(job, expr_cast(job, reached, type_u32()), expr_integer(job, type_u32(), 1)),
        &out);
    return lowering_finish(job);
}

// Narrows the indices to uint32_t. One that is negative or does not fit becomes a number past the
// last bin.
static expr bin_of_index(lowering *job, const source *indices, uint64_t bin_count)
{
    expr index = indices->elements;
    if (index->kind == IMPEL_VIEW_CAST && index->children[0]->type->size <= sizeof(uint32_t) &&
        type_is_integer(index->children[0]->type))
        return expr_cast(job, index->children[0], type_u32());
    return expr_cast(job, expr_binary(job, IMPEL_BUILTIN_MIN, index, expr_u64(job, bin_count)),
                     type_u32());
}

impel_status impel_reduce_by_index(const impel_policy *policy, impel_range indices,
                                   impel_range values, impel_range output, impel_range initial,
                                   impel_op combine)
{
    lowering *job = lowering_begin(__func__, policy);
    sink out = open_output_whole(job, "output", &output);
    if (out.capacity > INT32_MAX) {
        call_fail(job->call, IMPEL_ERROR_LIMIT,
                  "`output` has %" PRIu64 " bins, which is not below the limit of 2^31",
                  out.capacity);
    }
    source index = open_indices(job, "indices", &indices);
    source value = open_input(job, "values", &values, APART);
    join_lengths(job, &index, &value);
    const combiner total = open_combiner(job, &combine, &out, value.elements->type);

    const impel_length bin_count = sink_length(job, &out);
    expr target = write_all(job, &out, total.type, bin_count);
    impel_reduce_by_index_task task = {.bins = bin_of_index(job, &index, out.capacity),
                                       .bin_count = (uint32_t)out.capacity};
    task.input = convert_argument(job, "values", value.elements, total.type);
    task.combine = combiner_operator(job, &total);
    task.initial = open_initial(job, &initial, total.type);
    task.output = bin_count.count ? expr_temporary(job, total.type, out.capacity) : target;
    if (out.capacity > 0)
        add_reduce_by_index_task(job, index.length, task);
    if (bin_count.count)
        add_map(job, bin_count, task.output, target);
    return lowering_finish(job);
}
