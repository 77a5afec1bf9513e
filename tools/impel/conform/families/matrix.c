// Cases for the algorithms of matrix.h, and for the views that repeat and transpose.
#include "../family.h"

#include <stdlib.h>

// Widths are spread over the orders of magnitude.
static uint64_t draw_columns(trial *t)
{
    const uint64_t widest = UINT64_C(2) << draw_below(&t->shape, 14);
    return 1 + draw_below(&t->shape, smaller(widest, t->size));
}

// A length on the device must leave a capacity of whole rows.
static impel_range whole_rows(const array *matrix, uint64_t columns)
{
    return impel_slice(matrix->range, 0, matrix->range.count - matrix->range.count % columns);
}

static const void *transposed_at(const array *matrix, uint64_t columns, uint64_t i)
{
    const uint64_t rows = matrix->count / columns;
    return at(matrix, i % rows * columns + i / rows);
}

// Reproducible totals are those of the segments of the transposed matrix.
static void reduce_columns(trial *t)
{
    const uint64_t columns = draw_columns(t);
    const uint64_t rows = t->size / columns;
    const array *in = terms(t, rows * columns);
    const array *initial = term_value(t);
    array *out = output(t, in->type, columns);
    accumulator sum;
    accumulator_start(&sum, t, NULL);
    for (uint64_t column = 0; column < columns; column++) {
        for (uint64_t row = 0; row < rows; row++)
            accumulator_add(&sum, at(in, row * columns + column), row == 0);
        if (rows > 0)
            accumulator_prefixed(&sum, at(initial, 0), expected_at(out, column));
        else
            expect(out, column, at(initial, 0));
    }
    while (trial_next(t)) {
        t->status = impel_reduce_columns(&t->policy, whole_rows(in, columns), columns, out->range,
                                         initial->range, t->ops.combine.op);
    }
}

static void scan_columns(trial *t, bool exclusive)
{
    const uint64_t columns = draw_columns(t);
    const uint64_t rows = t->size / columns;
    array *in = terms(t, rows * columns);
    const array *initial = exclusive ? term_value(t) : NULL;
    array *out = output_for(t, in);
    accumulator sum;
    accumulator_start(&sum, t, exclusive ? at(initial, 0) : NULL);
    for (uint64_t i = 0; rows > 0 && i < in->count; i++) {
        const uint64_t row = i % rows;
        const uint64_t place = row * columns + i / rows;
        if (exclusive) {
            expect(out, place, accumulator_exclusive(&sum));
            accumulator_add(&sum, row + 1 == rows ? at(initial, 0) : at(in, place),
                            row + 1 == rows);
        } else {
            expect(out, place, accumulator_add(&sum, at(in, place), row == 0));
        }
    }
    while (trial_next(t)) {
        const impel_range matrix = whole_rows(in, columns);
        t->status = exclusive
                        ? impel_exclusive_scan_columns(&t->policy, matrix, columns, out->range,
                                                       initial->range, t->ops.combine.op)
                        : impel_inclusive_scan_columns(&t->policy, matrix, columns, out->range,
                                                       t->ops.combine.op);
    }
}

static void inclusive_scan_columns(trial *t)
{
    scan_columns(t, false);
}

static void exclusive_scan_columns(trial *t)
{
    scan_columns(t, true);
}

// Odd rounds write through the view, and even ones read through it.
static void transposed(trial *t)
{
    const uint64_t columns = draw_columns(t);
    const array *in = keys(t, t->size - t->size % columns);
    array *out = output(t, in->type, in->count);
    for (uint64_t i = 0; i < in->count; i++)
        append(out, transposed_at(in, columns, i));
    while (trial_next(t)) {
        t->status = t->round % 2 == 0
                        ? impel_copy(&t->policy, impel_transposed(in->range, columns), out->range)
                        : impel_copy(&t->policy, in->range,
                                     impel_transposed(impel_slice(out->range, 0, in->count),
                                                      in->count / columns));
    }
}

// A slice of the view is read. Odd rounds have the length on the device.
static void copies(trial *t, bool tiles)
{
    const uint64_t times = 1 + draw_below(&t->shape, 70);
    const uint64_t count = 1 + draw_below(&t->shape, 300);
    const uint64_t skipped = draw_below(&t->shape, count);
    const array *in = keys(t, count + 5);
    const array *length = given(t, IMPEL_TYPE(uint64_t), &count, 1);
    array *out = output(t, in->type, count * times - skipped);
    for (uint64_t i = skipped; i < count * times; i++)
        append(out, at(in, tiles ? i % count : i / times));
    while (trial_next(t)) {
        const impel_range front = t->round % 2 == 0 ? impel_slice(in->range, 0, count)
                                                    : impel_first(in->range, length->range);
        const impel_range view = (tiles ? impel_tiled : impel_repeated)(front, times);
        t->status =
            impel_copy(&t->policy, impel_slice(view, skipped, view.count - skipped), out->range);
    }
}

static void repeated(trial *t)
{
    copies(t, false);
}

static void tiled(trial *t)
{
    copies(t, true);
}

enum {
    SCAN_TWISTS = TWIST_IN_PLACE | TWIST_REPRODUCIBLE
};

static const algorithm algorithms[] = {
    {"reduce_columns", .describe = reduce_columns, .allows = TWIST_REPRODUCIBLE,
     .everyday = "affine/plain u32/resident", .high_level = true},
    {"inclusive_scan_columns", .describe = inclusive_scan_columns, .allows = SCAN_TWISTS,
     .everyday = "f32/reproducible", .high_level = true},
    {"exclusive_scan_columns", .describe = exclusive_scan_columns, .allows = SCAN_TWISTS,
     .everyday = "affine/plain", .high_level = true},
    {0},
};

static const example examples[] = {
    {"copy/transposed", .describe = transposed, .rounds = 8},
    {"copy/repeated", .describe = repeated, .rounds = 8},
    {"copy/tiled", .describe = tiled, .rounds = 8},
    {0},
};

const family matrix_family = {algorithms, examples};
