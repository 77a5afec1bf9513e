// Segmented reductions, scans and sorts. Each is one high-level task.
#include <impel/segmented.h>

#include "algorithms/lowering/combiner.h"
#include "algorithms/lowering/ordering.h"
#include "algorithms/lowering/segments.h"
#include "algorithms/lowering/tasks.h"

static impel_segments open_segments(lowering *job, const impel_range *range)
{
    const source offsets = open_indices(job, "offsets", range);
    return (impel_segments){offsets.length, offsets.elements};
}

impel_status impel_segmented_reduce(const impel_policy *policy, impel_range input,
                                    impel_range offsets, impel_range output, impel_range initial,
                                    impel_op combine)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_output(job, "output", &output, segments_for(offsets.count));
    const source in = open_input(job, "input", &input, APART);
    impel_segmented_reduce_task task = {.segments = open_segments(job, &offsets)};
    const combiner total = open_combiner(job, &combine, &out, in.elements->type);

    task.input = convert_argument(job, "input", in.elements, total.type);
    task.initial = open_value_as(job, "initial", &initial, total.type);
    task.output = write_all(job, &out, total.type, segment_count(job, task.segments));
    task.combine = combiner_operator(job, &total);
    add_segmented_reduce_task(job, in.length, task);
    return lowering_finish(job);
}

// `initial` may be NULL.
static impel_status segmented_scan(lowering *job, const impel_range *input,
                                   const impel_range *offsets, const impel_range *output,
                                   const impel_range *initial, const impel_op *combine)
{
    const sink out = open_output(job, "output", output, input->count);
    const source in = open_input(job, "input", input, IN_PLACE);
    impel_segmented_scan_task task = {.segments = open_segments(job, offsets)};
    const combiner total = open_combiner(job, combine, &out, in.elements->type);

    task.input = convert_argument(job, "input", in.elements, total.type);
    task.output = write_among(job, &out, total.type, in.length);
    task.initial = initial ? open_value_as(job, "initial", initial, total.type) : NULL;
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

// `values` may be NULL.
static impel_status segmented_sort(lowering *job, const impel_range *keys,
                                   const impel_range *values, const impel_range *offsets,
                                   const impel_op *less)
{
    const table columns = open_table(job, keys, values);
    const impel_segments segments = open_segments(job, offsets);
    const function order = open_function(job, "less", less);
    const keyed_rows keyed = open_keyed_rows(job, &order, columns.elements);

    // What is past the last segment is neither read nor written.
    const sorting how = {segments_end(job, segments, columns.keys.length), keyed.order, &segments};
    const rows sorted =
        unkeyed(job, &keyed, sorted_in_place(job, how, keyed.columns), columns.elements);
    rows targets = columns.targets;
    if (sorted.keys != targets.keys)
        targets.keys = from_first_segment(job, segments, targets.keys);
    if (sorted.values != targets.values)
        targets.values = from_first_segment(job, segments, targets.values);
    add_row_copy(job, how.length, sorted, targets);
    return lowering_finish(job);
}

impel_status impel_segmented_sort(const impel_policy *policy, impel_range range,
                                  impel_range offsets, impel_op less)
{
    return segmented_sort(lowering_begin(__func__, policy), &range, NULL, &offsets, &less);
}

impel_status impel_segmented_sort_by_key(const impel_policy *policy, impel_range keys,
                                         impel_range values, impel_range offsets, impel_op less)
{
    return segmented_sort(lowering_begin(__func__, policy), &keys, &values, &offsets, &less);
}
