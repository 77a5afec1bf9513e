// Expands the segmented tasks. The offsets become head flags, which mark each segment's first
// element. The rest of the work is done per element, so it is as well balanced for one giant
// segment as for many empty ones.
#include "algorithms/lowering/segments.h"

#include "algorithms/lowering/indices.h"
#include "algorithms/lowering/ordering.h"
#include "algorithms/lowering/reproducible.h"
#include "algorithms/lowering/tasks.h"

// Gives a flag for each element, which is true where a segment starts. One extra flag at the end is
// false. It is a fault if an offset is above the next one, or the last is above the input's length.
static expr mark_heads(lowering *job, impel_segments segments, impel_length elements)
{
    const uint64_t flag_count = elements.capacity + 1;
    expr flags = materialize(job, length_fixed(flag_count), expr_bool(job, false));

    expr offset = segments.offsets;
    expr next = expr_choose(job, index_is_last(job, segments.length), length_checked(job, elements),
                            expr_neighbor(job, offset, 1));
    expr place = expr_choose(job, expr_less(job, offset, next), offset, expr_u64(job, UINT64_MAX));
    expr has_elements = expr_not(job, expr_equal(job, offset, next));
    add_map(job, segments.length, expr_bool(job, true),
            expr_store_if(job, has_elements, expr_gather(job, flags, place, flag_count)));
    return flags;
}

static expr ends_of(lowering *job, impel_segments segments)
{
    return expr_neighbor(job, segments.offsets, 1);
}

static expr is_nonempty(lowering *job, impel_segments segments)
{
    return expr_less(job, segments.offsets, ends_of(job, segments));
}

static expr segment_result(lowering *job, const impel_segmented_reduce_task *task, expr total)
{
    if (!task->initial)
        return expr_choose(job, is_nonempty(job, task->segments), total,
                           expr_constant(job, total->type, NULL));
    return expr_choose(job, is_nonempty(job, task->segments),
                       expr_apply(job, task->combine, task->initial, total), task->initial);
}

// Reduces by key, with one run for each segment that is not empty, and one for any elements before
// the first segment. A scan over the segments then finds each one's run.
static void reduce_as_runs(lowering *job, impel_length covered, expr is_head,
                           const impel_segmented_reduce_task *task)
{
    const impel_length count = segment_count(job, task->segments);
    const uint64_t most_runs = min_u64(count.capacity + 1, covered.capacity);
    expr totals = expr_temporary(job, task->input->type, most_runs);
    add_reduce_by_key_task(
        job, covered,
        (impel_reduce_by_key_task){.keys = is_head,
                                   .values = task->input,
                                   .equal = expr_not(job, expr_argument(job, 1, type_bool())),
                                   .combine = task->combine,
                                   .keys_out = expr_discard(job, type_bool()),
                                   .values_out = totals,
                                   .out_capacity = most_runs,
                                   .count = expr_discard(job, type_u64())});

    const impel_type *type = type_for_count(count.capacity + 1);
    expr run = expr_argument(job, 0, type);
    expr result = segment_result(job, task, element_at(job, totals, length_fixed(most_runs), run));
    expr has_leading_run = expr_less(job, expr_u64(job, 0), segments_start(job, task->segments));
    add_scan_task(job, count,
                  (impel_scan_task){.input = expr_cast(job, is_nonempty(job, task->segments), type),
                                    .combine = sum_operator(job, type),
                                    .initial = expr_cast(job, has_leading_run, type),
                                    .output = expr_store(job, run, result, task->output)});
}

// Uses a scan, since that has the fixed order that reproducible totals need. Each segment's total
// is its last running total.
static void reduce_in_fixed_order(lowering *job, impel_length covered, expr is_head,
                                  const impel_segmented_reduce_task *task)
{
    expr totals = expr_temporary(job, task->input->type, covered.capacity);
    add_scan_in_runs_task(
        job, covered,
        (impel_scan_in_runs_task){task->input, is_head, task->combine, .output = totals});
    expr last = expr_minus(job, ends_of(job, task->segments), expr_u64(job, 1));
    const impel_length count = segment_count(job, task->segments);
    const totals_target results = begin_totals(job, count, task->output);
    add_map(job, count, segment_result(job, task, element_at(job, totals, covered, last)),
            results.view);
    end_totals(job, &results);
}

void expand_segmented_reduce(lowering *job, impel_length length,
                             const impel_segmented_reduce_task *task)
{
    const impel_length covered = segments_end(job, task->segments, length);
    expr is_head = mark_heads(job, task->segments, length);
    if (must_reproduce(job, task->input->type))
        reduce_in_fixed_order(job, covered, is_head, task);
    else
        reduce_as_runs(job, covered, is_head, task);
}

void expand_segmented_scan(lowering *job, impel_length length,
                           const impel_segmented_scan_task *task)
{
    expr is_head = mark_heads(job, task->segments, length);
    add_scan_in_runs_task(
        job, segments_end(job, task->segments, length),
        (impel_scan_in_runs_task){
            .input = task->input,
            .edges = task->initial ? expr_affine(job, is_head, 1, 1) : is_head,
            .combine = task->combine,
            .initial = task->initial,
            .output = expr_store_if(job, from_first_segment(job, task->segments), task->output)});
}

// Sorts all the rows by key, and then stably by their segment's number.
void expand_segmented_sort(lowering *job, impel_length length,
                           const impel_segmented_sort_task *task)
{
    const impel_length covered = segments_end(job, task->segments, length);
    const uint64_t last_number =
        min_u64(segments_for(task->segments.length.capacity), covered.capacity);
    const impel_type *type = type_for_count(last_number);
    expr is_head = mark_heads(job, task->segments, length);
    expr numbers = expr_temporary(job, type, covered.capacity);
    add_scan_task(
        job, covered,
        (impel_scan_task){expr_cast(job, is_head, type), sum_operator(job, type), NULL, numbers});

    const rows given = {task->keys, task->values};
    const rows carried = {numbers, task->values};
    const rows by_key = sorted_copy(job, (sorting){covered, task->order, NULL},
                                    (rows){task->keys, rows_joined(job, carried)});
    const rows moved = rows_split(job, by_key.values, carried);
    const sorting by_number = {covered, comparison_up_to(job, type, last_number), NULL};
    expr whole_rows = rows_joined(job, (rows){by_key.keys, moved.values});
    add_map(
        job, covered, sorted_in_place(job, by_number, (rows){moved.keys, whole_rows}).values,
        expr_store_if(job, inside_segments(job, task->segments, covered), rows_joined(job, given)));
}

// Sorts a copy of each segment, and takes its front.
void expand_segmented_top_k(lowering *job, impel_length length,
                            const impel_segmented_top_k_task *task)
{
    const impel_length covered = segments_end(job, task->segments, length);
    const impel_length count = segment_count(job, task->segments);
    const impel_length places = length_multiplied(job, count, task->k);
    expr sorted =
        rows_joined(job, sorted_copy(job, (sorting){covered, task->order, &task->segments},
                                     (rows){task->keys, task->values}));

    const index_below place = {expr_index(job), places.capacity};
    expr k = expr_u64(job, task->k);
    expr segment = index_quotient(job, place, k);
    expr begin = expr_gather(job, task->segments.offsets, segment, count.capacity);
    expr end = expr_gather(job, ends_of(job, task->segments), segment, count.capacity);
    expr from = expr_plus(job, begin, index_remainder(job, place, k));
    expr exists = expr_less(job, from, end);
    add_map(job, places,
            expr_choose(job, exists, element_at(job, sorted, covered, from),
                        expr_constant(job, sorted->type, NULL)),
            expr_store_if(job, exists, rows_joined(job, (rows){task->keys_out, task->values_out})));
}
