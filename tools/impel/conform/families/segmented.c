// Cases for the algorithms of segmented.h.
#include "../family.h"

#include <stdlib.h>

// Half of the time, some elements at each end are in no segment.
static array *draw_segments(trial *t)
{
    const uint64_t margin = draw(&t->shape) % 2 == 0 ? t->size / 8 + (t->size > 1) : 0;
    const uint64_t begin = draw_below(&t->shape, margin + 1);
    return offsets(t, begin, t->size - draw_below(&t->shape, margin + 1));
}

// Under TWIST_BAD_INDEX, puts the last offset past the end, or the first above the rest.
static void spoil_an_offset(const trial *t, const array *bounds)
{
    if (twisted(t, TWIST_BAD_INDEX) && t->size > 0)
        store_integer(bounds->type, t->size + 1,
                      at(bounds, t->size % 2 == 0 ? bounds->count - 1 : 0));
}

static void segmented_reduce(trial *t)
{
    const array *in = terms(t, t->size);
    const array *bounds = draw_segments(t);
    const array *initial = term_value(t);
    array *out = output(t, in->type, bounds->count - 1);
    accumulator sum;
    accumulator_start(&sum, t, NULL);
    for (uint64_t i = 0; i < integer_at(bounds, 0); i++)
        accumulator_add(&sum, at(in, i), false);
    for (uint64_t segment = 0; segment < out->count; segment++) {
        const uint64_t begin = integer_at(bounds, segment);
        const void *total = NULL;
        for (uint64_t i = begin; i < integer_at(bounds, segment + 1); i++)
            total = accumulator_add(&sum, at(in, i), i == begin);
        if (total != NULL)
            apply(&t->ops.combine, at(initial, 0), total, expected_at(out, segment));
        else
            expect(out, segment, at(initial, 0));
    }
    spoil_an_offset(t, bounds);
    while (trial_next(t)) {
        t->status = impel_segmented_reduce(&t->policy, in->range, bounds->range, out->range,
                                           initial->range, t->ops.combine.op);
    }
}

static void scan_segments(trial *t, bool exclusive)
{
    array *in = terms(t, t->size);
    const array *bounds = draw_segments(t);
    const array *initial = exclusive ? term_value(t) : NULL;
    array *out = output_for(t, in);
    bool *heads = segment_heads(bounds, in->count);
    serial_scan_from_heads(t, in, heads, initial, out);
    free(heads);
    for (uint64_t i = 0; i < in->count; i++) {
        if (i < integer_at(bounds, 0) || i >= integer_at(bounds, bounds->count - 1))
            expect(out, i, at(out, i));
    }
    spoil_an_offset(t, bounds);
    while (trial_next(t)) {
        t->status = exclusive ? impel_segmented_exclusive_scan(&t->policy, in->range, bounds->range,
                                                               out->range, initial->range,
                                                               t->ops.combine.op)
                              : impel_segmented_inclusive_scan(&t->policy, in->range, bounds->range,
                                                               out->range, t->ops.combine.op);
    }
}

static void segmented_inclusive_scan(trial *t)
{
    scan_segments(t, false);
}

static void segmented_exclusive_scan(trial *t)
{
    scan_segments(t, true);
}

static void sort_segments(trial *t, bool with_values)
{
    array *by = updated(keys(t, t->size));
    array *values = with_values ? updated(payloads(t, t->size)) : NULL;
    const array *bounds = draw_segments(t);
    for (uint64_t segment = 0; segment + 1 < bounds->count; segment++) {
        const uint64_t begin = integer_at(bounds, segment);
        const uint64_t length = integer_at(bounds, segment + 1) - begin;
        uint64_t *order = serial_order(&t->ops.less, at(by, begin), by->type->size, length);
        for (uint64_t i = 0; i < length; i++) {
            expect(by, begin + i, at(by, begin + order[i]));
            if (with_values)
                expect(values, begin + i, at(values, begin + order[i]));
        }
        free(order);
    }
    spoil_an_offset(t, bounds);
    while (trial_next(t)) {
        t->status = with_values ? impel_segmented_sort_by_key(&t->policy, by->range, values->range,
                                                              bounds->range, t->ops.less.op)
                                : impel_segmented_sort(&t->policy, by->range, bounds->range,
                                                       t->ops.less.op);
    }
}

static void segmented_sort(trial *t)
{
    sort_segments(t, false);
}

static void segmented_sort_by_key(trial *t)
{
    sort_segments(t, true);
}

enum {
    SCAN_TWISTS = TWIST_BAD_INDEX | TWIST_IN_PLACE | TWIST_REPRODUCIBLE
};

static const algorithm algorithms[] = {
    {"segmented_reduce", .describe = segmented_reduce,
     .allows = TWIST_BAD_INDEX | TWIST_REPRODUCIBLE, .everyday = "affine/patterns f32/reproducible",
     .primitive = true, .high_level = true},
    {"segmented_inclusive_scan", .describe = segmented_inclusive_scan, .allows = SCAN_TWISTS,
     .high_level = true},
    {"segmented_exclusive_scan", .describe = segmented_exclusive_scan, .allows = SCAN_TWISTS,
     .everyday = "f32/reproducible", .high_level = true},
    {"segmented_sort", .describe = segmented_sort, .allows = TWIST_BAD_INDEX,
     .everyday = "affine/patterns", .high_level = true},
    {"segmented_sort_by_key", .describe = segmented_sort_by_key, .allows = TWIST_BAD_INDEX,
     .high_level = true},
    {0},
};

const family segmented_family = {algorithms, NULL};
