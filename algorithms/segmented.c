// The segmented algorithms. Each is one high-level task, plus any tasks that prepare its offsets
// and move its data.
#include <impel/segmented.h>

#include "algorithms/lowering/combiner.h"
#include "algorithms/lowering/indices.h"
#include "algorithms/lowering/segments.h"
#include "algorithms/lowering/sorted_rows.h"
#include "algorithms/lowering/tasks.h"
#include <inttypes.h>

impel_status impel_segmented_reduce(const impel_policy *policy, impel_range input,
                                    impel_range offsets, impel_range output, impel_range initial,
                                    impel_op combine)
{
    lowering *job = lowering_begin(__func__, policy);
    sink out = open_output(job, "output", &output, segments_in(&offsets));
    const source in = open_input(job, "input", &input, APART);
    const segmentation segments = open_segments(job, &offsets, in.length);
    const combiner total = open_combiner(job, &combine, &out, in.elements->type);

    impel_segmented_reduce_task task = {.segments = segments.bounds};
    task.input = convert_argument(job, "input", in.elements, total.type);
    task.initial = open_initial(job, &initial, total.type);
    task.output =
        for_each_segment(job, &segments, write_all(job, &out, total.type, segments.count), 1);
    task.combine = combiner_operator(job, &total);
    add_segmented_reduce_task(job, in.length, task);
    return lowering_finish(job);
}

// No index within a segment is above this.
static uint64_t last_index_in(const segmentation *segments, impel_length elements)
{
    return segments_for(segments->bounds.row_length > 0 ? segments->bounds.row_length
                                                        : elements.capacity);
}

static impel_status segmented_extreme(lowering *job, const impel_range *input,
                                      const impel_range *offsets, const impel_range *indices,
                                      const impel_op *less, bool greatest)
{
    const sink out = open_output(job, "indices", indices, segments_in(offsets));
    const source in = open_input(job, "input", input, APART);
    const segmentation segments = open_segments(job, offsets, in.length);
    function order = open_function(job, "less", less);

    impel_segmented_extreme_task task = {.segments = segments.bounds, .greatest = greatest};
    task.keys = compared_keys(job, &order, in.elements);
    task.less = function_comparison(job, &order, task.keys->type);
    expr target = write_counts(job, &out, last_index_in(&segments, in.length), segments.count);
    task.index = for_each_segment(job, &segments, target, 1);
    add_segmented_extreme_task(job, in.length, task);
    return lowering_finish(job);
}

impel_status impel_segmented_min_element(const impel_policy *policy, impel_range input,
                                         impel_range offsets, impel_range indices, impel_op less)
{
    return segmented_extreme(lowering_begin(__func__, policy), &input, &offsets, &indices, &less,
                             false);
}

impel_status impel_segmented_max_element(const impel_policy *policy, impel_range input,
                                         impel_range offsets, impel_range indices, impel_op less)
{
    return segmented_extreme(lowering_begin(__func__, policy), &input, &offsets, &indices, &less,
                             true);
}

// `initial` may be NULL.
static impel_status segmented_scan(lowering *job, const impel_range *input,
                                   const impel_range *offsets, const impel_range *output,
                                   const impel_range *initial, const impel_op *combine)
{
    sink out = open_output(job, "output", output, input->count);
    const source in = open_input(job, "input", input, IN_PLACE);
    impel_segmented_scan_task task = {.segments = open_segments(job, offsets, in.length).bounds};
    const combiner total = open_combiner(job, combine, &out, in.elements->type);

    task.input = convert_argument(job, "input", in.elements, total.type);
    task.output = write_among(job, &out, total.type, in.length);
    if (task.segments.has_gaps)
        task.output =
            expr_store_if(job, inside_segments(job, task.segments, in.length), task.output);
    task.initial = initial ? open_initial(job, initial, total.type) : NULL;
    task.combine = combiner_operator(job, &total);
    add_segmented_scan_task(job, in.length, task);
    return lowering_finish(job);
}

impel_status impel_segmented_inclusive_scan(const impel_policy *policy, impel_range input,
                                            impel_range offsets, impel_range output,
                                            impel_op combine)
{
    return segmented_scan(lowering_begin(__func__, policy), &input, &offsets, &output, NULL,
                          &combine);
}

impel_status impel_segmented_exclusive_scan(const impel_policy *policy, impel_range input,
                                            impel_range offsets, impel_range output,
                                            impel_range initial, impel_op combine)
{
    return segmented_scan(lowering_begin(__func__, policy), &input, &offsets, &output, &initial,
                          &combine);
}

// What is past the last segment is neither read nor written.
static impel_status segmented_sort(lowering *job, table columns, const impel_range *offsets,
                                   const impel_op *less)
{
    const impel_segments segments = open_segments(job, offsets, columns.keys.length).bounds;
    const function order = open_function(job, "less", less);
    add_sorted_rows(job, &(sort_request){segments_end(job, segments, columns.keys.length), &order,
                                         columns.elements, columns.targets,
                                         columns.keys.is_overwritten, &segments});
    return lowering_finish(job);
}

impel_status impel_segmented_sort(const impel_policy *policy, impel_range range,
                                  impel_range offsets, impel_op less)
{
    lowering *job = lowering_begin(__func__, policy);
    return segmented_sort(job, open_table(job, &range, NULL), &offsets, &less);
}

impel_status impel_segmented_sort_by_key(const impel_policy *policy, impel_range keys,
                                         impel_range values, impel_range offsets, impel_op less)
{
    lowering *job = lowering_begin(__func__, policy);
    return segmented_sort(job, open_table(job, &keys, &values), &offsets, &less);
}

impel_status impel_segmented_sort_copy(const impel_policy *policy, impel_range input,
                                       impel_range offsets, impel_range output, impel_op less)
{
    lowering *job = lowering_begin(__func__, policy);
    return segmented_sort(job, open_table_whole_copy(job, &input, NULL, &output, NULL, write_among),
                          &offsets, &less);
}

impel_status impel_segmented_sort_by_key_copy(const impel_policy *policy, impel_range keys,
                                              impel_range values, impel_range offsets,
                                              impel_range keys_out, impel_range values_out,
                                              impel_op less)
{
    lowering *job = lowering_begin(__func__, policy);
    return segmented_sort(
        job, open_table_whole_copy(job, &keys, &values, &keys_out, &values_out, write_among),
        &offsets, &less);
}

// How far each element is from the start of its segment.
static expr places_in_segments(lowering *job, impel_segments segments, impel_length covered,
                               const impel_type *type)
{
    if (segments_start_at_zero(segments)) {
        const index_below index = {expr_index(job), covered.capacity};
        return expr_cast(job, index_remainder(job, index, expr_u64(job, segments.row_length)),
                         type);
    }
    expr places = expr_temporary(job, type, covered.capacity);
    add_segmented_scan_task(job, covered,
                            (impel_segmented_scan_task){segments, expr_integer(job, type, 1),
                                                        sum_operator(job, type),
                                                        expr_integer(job, type, 0), places});
    return places;
}

impel_status impel_segmented_argsort(const impel_policy *policy, impel_range input,
                                     impel_range offsets, impel_range indices, impel_op less)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_output(job, "indices", &indices, input.count);
    const source in = open_input(job, "input", &input, APART);
    const segmentation segments = open_segments(job, &offsets, in.length);
    const function order = open_function(job, "less", &less);

    const impel_length covered = segments_end(job, segments.bounds, in.length);
    const impel_type *type = sink_count_type(job, &out, last_index_in(&segments, in.length));
    const rows given = {in.elements, places_in_segments(job, segments.bounds, covered, type)};
    const rows targets = {expr_discard(job, in.elements->type),
                          write_among(job, &out, type, in.length)};
    add_sorted_rows(job,
                    &(sort_request){covered, &order, given, targets, .segments = &segments.bounds});
    return lowering_finish(job);
}

// `values` and `values_out` may be NULL.
static impel_status segmented_top_k(lowering *job, const impel_range *keys,
                                    const impel_range *values, const impel_range *offsets,
                                    uint64_t k, const impel_range *keys_out,
                                    const impel_range *values_out, const impel_op *less)
{
    uint64_t needed = 0;
    if (__builtin_mul_overflow(segments_in(offsets), k, &needed) || needed > INT64_MAX / 2) {
        call_fail(job->call, IMPEL_ERROR_LIMIT,
                  "%" PRIu64 " rows of %" PRIu64 " results are too many", segments_in(offsets), k);
    }
    const sink key_out = open_output(job, values ? "keys_out" : "output", keys_out, needed);
    const sink value_out = values ? open_output(job, "values_out", values_out, needed) : key_out;
    source key = open_input(job, values ? "keys" : "input", keys, APART);
    source value = values ? open_input(job, "values", values, APART) : key;
    join_lengths(job, &key, &value);
    const segmentation segments = open_segments(job, offsets, key.length);
    const function order = open_function(job, "less", less);

    const impel_length places = length_multiplied(job, segments.count, k);
    rows given = {key.elements, NULL};
    rows targets = {write_among(job, &key_out, given.keys->type, places), NULL};
    targets.keys = for_each_segment(job, &segments, targets.keys, k);
    if (values) {
        given.values = convert_for_output(job, value.elements, &value_out);
        targets.values = write_among(job, &value_out, given.values->type, places);
        targets.values = for_each_segment(job, &segments, targets.values, k);
    }
    const keyed_rows keyed = open_keyed_rows(job, &order, given);
    const rows out = keyed_targets(job, &keyed, targets);
    if (k > 0) {
        add_segmented_top_k_task(job, key.length,
                                 (impel_segmented_top_k_task){segments.bounds, keyed.columns.keys,
                                                              keyed.columns.values, keyed.order, k,
                                                              out.keys, out.values});
    }
    return lowering_finish(job);
}

impel_status impel_segmented_top_k(const impel_policy *policy, impel_range input,
                                   impel_range offsets, uint64_t k, impel_range output,
                                   impel_op less)
{
    return segmented_top_k(lowering_begin(__func__, policy), &input, NULL, &offsets, k, &output,
                           NULL, &less);
}

impel_status impel_segmented_top_k_by_key(const impel_policy *policy, impel_range keys,
                                          impel_range values, impel_range offsets, uint64_t k,
                                          impel_range keys_out, impel_range values_out,
                                          impel_op less)
{
    return segmented_top_k(lowering_begin(__func__, policy), &keys, &values, &offsets, k, &keys_out,
                           &values_out, &less);
}
