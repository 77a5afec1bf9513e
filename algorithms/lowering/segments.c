// Turns each way of giving segments into the offsets that tasks take.
#include "algorithms/lowering/segments.h"

#include "algorithms/lowering/indices.h"
#include "algorithms/lowering/ordering.h"
#include "algorithms/lowering/tasks.h"
#include <inttypes.h>

typedef enum gap_mark {
    NO_MARK,
    GAP_STARTS,
    SEGMENT_STARTS,
} gap_mark;

IMPEL_COMBINE(latest_mark, uint8_t, { return b != 0 ? b : a; });

static bool are_begins_and_ends(const impel_range *offsets)
{
    return offsets->type && offsets->type->kind == IMPEL_KIND_TUPLE &&
           offsets->type->field_count == 2;
}

uint64_t segments_in(const impel_range *offsets)
{
    return are_begins_and_ends(offsets) ? offsets->count : segments_for(offsets->count);
}

// If the host can tell that the integers of `range` are an ascending arithmetic progression, gives
// its start and stride. Otherwise the stride is 0.
static affine progression_of(const range_record *range)
{
    const affine unknown = {0, 0};
    const range_record *inner = range_child(range, 0);
    affine numbers = unknown;
    if (range->flags & RANGE_COUNTED || range->count == 0 || !type_is_integer(range->type))
        return unknown;
    if (range->kind == RANGE_COUNTING && inner->kind == RANGE_CONSTANT) {
        constant_convert((known){inner->type, inner->held}, type_u64(), &numbers.start);
        numbers = (affine){numbers.start + range_affine(range)->start, 1};
    } else if (range->kind == RANGE_CAST) {
        numbers = progression_of(inner);
    } else if (range->kind == RANGE_AFFINE && range_affine(range)->stride <= INT64_MAX) {
        const affine indices = *range_affine(range);
        numbers = progression_of(inner);
        numbers.start += indices.start * numbers.stride;
        if (__builtin_mul_overflow(numbers.stride, indices.stride, &numbers.stride))
            return unknown;
    }
    uint64_t last = 0;
    const bool wraps = __builtin_mul_overflow(range->count - 1, numbers.stride, &last) ||
                       __builtin_add_overflow(last, numbers.start, &last) ||
                       last > integer_maximum(range->type);
    return wraps ? unknown : numbers;
}

// Refuses an impel_rows that needs more elements than the input has. Offsets of any other kind are
// checked only when the work runs, where such a mistake is a fault.
static void check_rows_fit(lowering *job, uint64_t count, uint64_t length, impel_length elements)
{
    if (count * length > elements.capacity) {
        call_fail(job->call, IMPEL_ERROR_LENGTH,
                  "`offsets` has %" PRIu64 " rows of %" PRIu64 ", which need %" PRIu64
                  " elements, but there are %" PRIu64,
                  count, length, count * length, elements.capacity);
    }
}

static segmentation open_offsets(lowering *job, const impel_range *range, impel_length elements)
{
    const range_record *record = open_readable(job, "offsets", range);
    const affine numbers = record ? progression_of(record) : (affine){0, 0};
    if (record && record->flags & RANGE_ROWS)
        check_rows_fit(job, record->count - 1, numbers.stride, elements);
    impel_segments bounds;
    if (!elements.count && numbers.stride > 0 &&
        numbers.start + (range->count - 1) * numbers.stride <= elements.capacity) {
        bounds = (impel_segments){length_fixed(range->count), .row_length = numbers.stride,
                                  .first = numbers.start};
        // Use the same form of view whatever the row length, so that such calls share kernels.
        bounds.offsets = expr_plus(job, expr_u64(job, numbers.start),
                                   expr_times(job, expr_index(job), expr_u64(job, numbers.stride)));
    } else {
        const source offsets = open_indices(job, "offsets", range);
        bounds = (impel_segments){offsets.length, .offsets = offsets.elements};
    }
    return (segmentation){bounds, segment_count(job, bounds), NULL};
}

// Reads the begins (column 0) or the ends (column 1). A bound beyond the elements is clamped to the
// capacity plus 1, so that it is still out of bounds but fits a narrow type.
static expr bound_from(lowering *job, const source *pairs, uint32_t column, impel_length elements)
{
    expr bound = expr_field(job, pairs->elements, column);
    if (call_ok(job->call) && !type_is_integer(bound->type)) {
        call_fail(job->call, IMPEL_ERROR_TYPE, "`offsets` has %s of type %s, not an integer type",
                  column == 0 ? "begins" : "ends", bound->type->name);
    }
    bound = expr_binary(job, IMPEL_BUILTIN_MIN, expr_cast(job, bound, type_u64()),
                        expr_u64(job, elements.capacity + 1));
    return expr_cast(job, bound, type_for_count(elements.capacity + 2));
}

// Whether any segment begins before the previous one in the list ends. The answer is the same at
// every index.
static expr are_out_of_order(lowering *job, impel_length count, expr begins, expr ends)
{
    expr descends = expr_less(job, begins, expr_neighbor(job, ends, -1));
    expr found = expr_temporary(job, type_u64(), 1);
    add_find_task(job, count,
                  (impel_find_task){expr_first_or(job, expr_bool(job, false), descends), found});
    return expr_less(job, expr_broadcast(job, found), length_value(job, count));
}

// Sorts the segments by where they begin, unless they are in order already. Their begins and ends,
// interleaved, are then the offsets. Those descend, which is a fault, exactly when two segments
// overlap.
static segmentation open_begins_and_ends(lowering *job, const impel_range *range,
                                         impel_length elements)
{
    const source pairs = open_input(job, "offsets", range, APART);
    const impel_length count = pairs.length;
    expr begins = bound_from(job, &pairs, 0, elements);
    expr ends = bound_from(job, &pairs, 1, elements);
    const impel_type *type = begins->type;
    expr must_sort = are_out_of_order(job, count, begins, ends);

    // An empty segment may lie inside another without overlapping it. So it gets the sort key 0,
    // which moves it to the front. The other keys are the begins plus 1.
    expr zero = expr_integer(job, type, 0);
    expr one = expr_integer(job, type, 1);
    expr is_in_bounds = expr_not(
        job, expr_less(job, length_value(job, elements), expr_cast(job, ends, type_u64())));
    expr is_moved =
        expr_and(job, must_sort, expr_and(job, expr_equal(job, begins, ends), is_in_bounds));
    const rows listed = {expr_choose(job, is_moved, zero, expr_plus(job, begins, one)),
                         expr_narrow_index(job, count.capacity)};
    const rows sorted = rows_temporary(job, listed, count.capacity);
    add_row_copy(job, count, listed, sorted);
    const impel_length unsorted = {
        count.capacity, expr_choose(job, must_sort, length_value(job, count), expr_u64(job, 0))};
    add_sort(job, (sorting){unsorted, comparison_up_to(job, type, elements.capacity + 2), NULL},
             sorted);

    expr both =
        expr_choose(job, expr_equal(job, sorted.keys, zero), expr_pair(job, zero, zero),
                    expr_pair(job, expr_minus(job, sorted.keys, one),
                              element_at(job, ends, length_fixed(count.capacity), sorted.values)));
    expr offsets = expr_reinterpret(job, materialize(job, count, both), 0, type);
    const impel_segments bounds = {length_multiplied(job, count, 2),
                                   expr_cast(job, offsets, type_u64()), .has_gaps = true};
    return (segmentation){bounds, count, expr_cast(job, sorted.values, type_u64())};
}

segmentation open_segments(lowering *job, const impel_range *offsets, impel_length elements)
{
    return are_begins_and_ends(offsets) ? open_begins_and_ends(job, offsets, elements)
                                        : open_offsets(job, offsets, elements);
}

expr for_each_segment(lowering *job, const segmentation *segments, expr target, uint64_t width)
{
    if (!segments->numbers)
        return target;
    const uint64_t count = segments->count.capacity;
    const index_below index = {expr_index(job), 2 * count * width};
    expr with_gap = expr_u64(job, 2 * width);
    expr place = index_remainder(job, index, with_gap);
    expr number = expr_gather(job, segments->numbers, index_quotient(job, index, with_gap), count);
    expr moved = expr_plus(job, expr_times(job, number, expr_u64(job, width)), place);
    return expr_store_if(job, expr_less(job, place, expr_u64(job, width)),
                         expr_gather(job, target, moved, count * width));
}

impel_length segment_count(lowering *job, impel_segments segments)
{
    return length_strided(job, segments.length, (affine){1, 1},
                          segments_for(segments.length.capacity));
}

impel_length segments_end(lowering *job, impel_segments segments, impel_length elements)
{
    if (segments.row_length > 0)
        return length_fixed(segments.first +
                            segments_for(segments.length.capacity) * segments.row_length);
    return length_shortened(job, elements, element_last(job, segments.offsets, segments.length));
}

expr segments_start(lowering *job, impel_segments segments)
{
    const uint64_t one = min_u64(segments.length.capacity, 1);
    return element_last(job, segments.offsets,
                        length_strided(job, segments.length, (affine){0, 1}, one));
}

expr from_first_segment(lowering *job, impel_segments segments)
{
    return expr_not(job, expr_less(job, expr_index(job), segments_start(job, segments)));
}

// With gaps, one map marks where segments end, and a second marks where they begin. A scan then
// carries the latest mark forward to each element.
expr inside_segments(lowering *job, impel_segments segments, impel_length elements)
{
    if (!segments.has_gaps)
        return from_first_segment(job, segments);

    const impel_type *byte = impel_type_number(IMPEL_KIND_U8);
    const uint64_t mark_count = elements.capacity + 1;
    expr marks = materialize(job, length_fixed(mark_count), expr_integer(job, byte, NO_MARK));
    const impel_length count =
        length_strided(job, segments.length, (affine){1, 2}, segments.length.capacity / 2);
    expr begins = expr_affine(job, segments.offsets, 0, 2);
    expr ends = expr_affine(job, segments.offsets, 1, 2);
    expr is_nonempty = expr_less(job, begins, ends);
    add_map(job, count, expr_integer(job, byte, GAP_STARTS),
            expr_store_if(job, is_nonempty, expr_gather(job, marks, ends, mark_count)));
    add_map(job, count, expr_integer(job, byte, SEGMENT_STARTS),
            expr_store_if(job, is_nonempty, expr_gather(job, marks, begins, mark_count)));

    const expr arguments[] = {expr_argument(job, 0, byte), expr_argument(job, 1, byte)};
    add_scan_task(
        job, elements,
        (impel_scan_task){marks, function_call(job, latest_mark, arguments, 2), NULL, marks});
    return expr_equal(job, marks, expr_integer(job, byte, SEGMENT_STARTS));
}
