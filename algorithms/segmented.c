// Segmented algorithms. The offsets become a flag on each segment's first element, and the rest is
// work on the elements, which is as even for one giant segment as for many empty ones.
#include <impel/segmented.h>

#include "algorithms/lowering/combiner.h"
#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/ordering.h"
#include "algorithms/lowering/reproducible.h"

typedef struct segments {
    impel_length count;
    expr begins; // of each segment
    expr ends;
    impel_length covered; // the elements up to the last offset
    expr skipped;         // how many of those come before the first offset, at every index
    expr is_head;         // for each element, and false for the one past the last
} segments;

static uint64_t segment_count(uint64_t offset_count)
{
    return offset_count == 0 ? 0 : offset_count - 1;
}

// An offset above the next one, or a last one above the input's length, is a fault.
static expr mark_heads(lowering *job, const source *offsets, impel_length elements)
{
    const uint64_t flag_count = elements.capacity + 1;
    expr flags = materialize(job, length_fixed(flag_count), expr_bool(job, false));

    expr offset = offsets->elements;
    expr next = expr_choose(job, index_is_last(job, offsets->length), length_checked(job, elements),
                            expr_neighbor(job, offset, 1));
    expr place = expr_choose(job, expr_less(job, offset, next), offset, expr_u64(job, UINT64_MAX));
    expr has_elements = expr_not(job, expr_equal(job, offset, next));
    add_map(job, offsets->length, expr_bool(job, true),
            expr_store_if(job, has_elements, expr_gather(job, flags, place, flag_count)));
    return flags;
}

static segments open_segments(lowering *job, const impel_range *range, impel_length elements)
{
    const source offsets = open_indices(job, "offsets", range);
    const impel_length length = offsets.length;
    segments all = {.begins = offsets.elements, .ends = expr_neighbor(job, offsets.elements, 1)};
    all.count = length_stepped(job, length, (affine){1, 1}, segment_count(length.capacity));
    all.covered = length_shortened(job, elements, element_last(job, offsets.elements, length));
    all.skipped =
        element_last(job, offsets.elements,
                     length_stepped(job, length, (affine){0, 1}, min_u64(length.capacity, 1)));
    all.is_head = mark_heads(job, &offsets, elements);
    return all;
}

// Leaves the elements before the first segment alone.
static expr inside_only(lowering *job, const segments *all, expr target)
{
    return expr_store_if(job, expr_not(job, expr_less(job, expr_index(job), all->skipped)), target);
}

static expr is_filled(lowering *job, const segments *all)
{
    return expr_less(job, all->begins, all->ends);
}

// Each segment that has elements is one run, and so are the elements before the first segment.
static void reduce_as_runs(lowering *job, const segments *all, const combiner *combine, expr terms,
                           expr initial, expr output)
{
    const uint64_t most_runs = min_u64(all->count.capacity + 1, all->covered.capacity);
    expr totals = expr_temporary(job, combine->type, most_runs);
    add_reduce_by_key(
        job, all->covered,
        (impel_reduce_by_key_task){.keys = all->is_head,
                                   .values = terms,
                                   .equal = expr_not(job, expr_argument(job, 1, type_bool())),
                                   .combine = combiner_operator(job, combine),
                                   .keys_out = expr_discard(job, type_bool()),
                                   .values_out = totals,
                                   .out_capacity = most_runs,
                                   .count = expr_discard(job, type_u64())});

    const impel_type *type = type_for_count(all->count.capacity + 1);
    expr run = expr_argument(job, 0, type);
    expr total = element_at(job, totals, length_fixed(most_runs), run);
    expr result = expr_choose(job, is_filled(job, all),
                              combiner_apply(job, combine, initial, total), initial);
    expr has_leading_run = expr_less(job, expr_u64(job, 0), all->skipped);
    add_scan(job, all->count,
             (impel_scan_task){.input = expr_cast(job, is_filled(job, all), type),
                               .combine = sum_operator(job, type),
                               .initial = expr_cast(job, has_leading_run, type),
                               .output = expr_store(job, run, result, output)});
}

// A scan has the fixed order; each segment's total is its last running total.
static void reduce_in_fixed_order(lowering *job, const segments *all, const combiner *combine,
                                  expr terms, expr initial, expr output)
{
    expr totals = expr_temporary(job, combine->type, all->covered.capacity);
    add_inclusive_scan_in_segments(job, all->covered, combine, terms, all->is_head, totals);
    expr total =
        element_at(job, totals, all->covered, expr_minus(job, all->ends, expr_u64(job, 1)));
    const totals_target results = begin_totals(job, all->count, output);
    add_map(job, all->count,
            expr_choose(job, is_filled(job, all), combiner_apply(job, combine, initial, total),
                        initial),
            results.view);
    end_totals(job, &results);
}

impel_status impel_segmented_reduce(const impel_policy *policy, impel_range input,
                                    impel_range offsets, impel_range output, impel_range initial,
                                    impel_op combine)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_output(job, "output", &output, segment_count(offsets.count));
    const source in = open_input(job, "input", &input, APART);
    const segments all = open_segments(job, &offsets, in.length);
    const combiner total = open_combiner(job, &combine, &out, in.elements->type);

    expr terms = convert_argument(job, "input", in.elements, total.type);
    expr start = open_value_as(job, "initial", &initial, total.type);
    expr target = write_all(job, &out, total.type, all.count);
    if (must_reproduce(job, total.type))
        reduce_in_fixed_order(job, &all, &total, terms, start, target);
    else
        reduce_as_runs(job, &all, &total, terms, start, target);
    return lowering_finish(job);
}

// `initial` may be NULL.
static impel_status segmented_scan(lowering *job, const impel_range *input,
                                   const impel_range *offsets, const impel_range *output,
                                   const impel_range *initial, const impel_op *combine)
{
    const sink out = open_output(job, "output", output, input->count);
    const source in = open_input(job, "input", input, IN_PLACE);
    const segments all = open_segments(job, offsets, in.length);
    const combiner total = open_combiner(job, combine, &out, in.elements->type);

    expr terms = convert_argument(job, "input", in.elements, total.type);
    expr target = inside_only(job, &all, write_among(job, &out, total.type, in.length));
    if (initial) {
        add_exclusive_scan_in_segments(job, all.covered, &total, terms,
                                       expr_affine(job, all.is_head, 1, 1),
                                       open_value_as(job, "initial", initial, total.type), target);
    } else {
        add_inclusive_scan_in_segments(job, all.covered, &total, terms, all.is_head, target);
    }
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

// Sorts all the rows by key, and then stably by their segment's number. `values` may be NULL.
static impel_status segmented_sort(lowering *job, const impel_range *keys,
                                   const impel_range *values, const impel_range *offsets,
                                   const impel_op *less)
{
    const table columns = open_table(job, keys, values);
    const segments all = open_segments(job, offsets, columns.keys.length);
    const function order = open_function(job, "less", less);

    const uint64_t last_number = min_u64(all.count.capacity, all.covered.capacity);
    const impel_type *type = type_for_count(last_number);
    expr numbers = expr_temporary(job, type, all.covered.capacity);
    add_scan(job, all.covered,
             (impel_scan_task){expr_cast(job, all.is_head, type), sum_operator(job, type), NULL,
                               numbers});

    const rows carried = {numbers, columns.elements.values};
    const rows by_key = sorted_copy(job, all.covered, &order,
                                    (rows){columns.elements.keys, rows_joined(job, carried)});
    const rows moved = rows_split(job, by_key.values, carried);
    const rows sorted = sorted_by_number(job, all.covered, moved.keys, last_number,
                                         (rows){by_key.keys, moved.values});
    add_map(job, all.covered, rows_joined(job, sorted),
            inside_only(job, &all, rows_joined(job, columns.targets)));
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
