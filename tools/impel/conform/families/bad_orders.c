// Cases for comparisons that contradict themselves, as `a < b` does when a key is NaN. No result is
// the right one then. But a call must either fault, or lose and repeat nothing.
#include "../family.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum flaw {
    FLAW_NANS,
    FLAW_ARBITRARY,
    FLAW_NOT_STRICT,
    FLAW_ALWAYS_TRUE,
    FLAW_CIRCULAR,
} flaw;

IMPEL_CONSTANT(FLAW_ARBITRARY);
IMPEL_CONSTANT(FLAW_NOT_STRICT);
IMPEL_CONSTANT(FLAW_ALWAYS_TRUE);
IMPEL_CONSTANT(FLAW_CIRCULAR);

// One operator serves every flaw, so that they share their kernels.
IMPEL_COMPARE(flawed, float, IMPEL_CAPTURE(uint32_t, how), {
    if (how == FLAW_ARBITRARY)
        return (((uint32_t)a * 2654435761U ^ (uint32_t)b) * 2246822519U) >> 31 != 0;
    if (how == FLAW_NOT_STRICT)
        return (uint32_t)a / 8 <= (uint32_t)b / 8;
    if (how == FLAW_CIRCULAR)
        return ((uint32_t)a + 1) % 3 == (uint32_t)b % 3;
    return how == FLAW_ALWAYS_TRUE || a < b;
});

// A count of 0 stands for many tiles.
static const struct {
    flaw flaw;
    uint64_t count;
} rounds[] = {
    {FLAW_NANS, 4},          {FLAW_NANS, 0},           {FLAW_ARBITRARY, 0},   {FLAW_ARBITRARY, 300},
    {FLAW_NOT_STRICT, 5003}, {FLAW_ALWAYS_TRUE, 5003}, {FLAW_CIRCULAR, 5003},
};

// Keys that are all different, NaNs too, and each one's index as its value.
typedef struct table {
    array *keys;
    array *indices;
    impel_op less;
} table;

static float numbered_nan(uint64_t number)
{
    const uint32_t bits = UINT32_C(0x7fc00000) | (uint32_t)number;
    float made = 0;
    memcpy(&made, &bits, sizeof made);
    return made;
}

static void shuffle_floats(generator *source, float *numbers, uint64_t count)
{
    for (uint64_t i = count; i > 1; i--) {
        float *other = &numbers[draw_below(source, i)];
        const float last = numbers[i - 1];
        numbers[i - 1] = *other;
        *other = last;
    }
}

// The keys are shuffled, or else each half ascends but for its NaNs, as a merge's two inputs do.
static table draw_table(trial *t, bool shuffled)
{
    const flaw how = rounds[t->round].flaw;
    const uint64_t count = rounds[t->round].count > 0 ? rounds[t->round].count : t->size;
    const table made = {input(t, IMPEL_TYPE(float), count), input(t, IMPEL_TYPE(uint32_t), count),
                        flawed(how)};
    float *numbers = at(made.keys, 0);
    for (uint64_t i = 0; i < count; i++) {
        numbers[i] = (float)(i < count / 2 ? 2 * i : 2 * (i - count / 2) + 1);
        if (how == FLAW_NANS && draw_below(&t->data, 100) == 0)
            numbers[i] = numbered_nan(i);
        store_integer(made.indices->type, i, at(made.indices, i));
    }
    if (shuffled)
        shuffle_floats(&t->data, numbers, count);
    if (count == 4)
        memcpy(numbers, (const float[]){4, NAN, 2, 1}, 4 * sizeof *numbers);
    return made;
}

static array *unspecified(array *written)
{
    written->unspecified = true;
    return written;
}

static array *output_like(trial *t, const array *model, uint64_t count)
{
    return unspecified(output(t, model->type, count));
}

static void allow_fault(trial *t, impel_status status)
{
    t->status = status;
    t->expected = status == IMPEL_ERROR_FAULT ? status : IMPEL_OK;
}

static bool has_result(const trial *t)
{
    return trial_ok(t) && t->status == IMPEL_OK;
}

static int by_bits(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(uint32_t));
}

// Fails the trial unless elements `begin` to `end` - 1 of `out` are different ones among the
// `count` at `sources`. Elements have four bytes.
static void check_drawn_from(trial *t, const array *out, uint64_t begin, uint64_t end,
                             const void *sources, uint64_t count)
{
    if (!has_result(t) || begin == end)
        return;
    uint32_t *known = memcpy(allocate(count, sizeof *known), sources, count * sizeof *known);
    bool *is_taken = allocate(count, sizeof *is_taken);
    qsort(known, count, sizeof *known, by_bits);
    for (uint64_t i = begin; i < end && trial_ok(t); i++) {
        const void *seen = out->seen + i * sizeof *known;
        const uint32_t *found = bsearch(seen, known, count, sizeof *known, by_bits);
        if (found == NULL || is_taken[found - known])
            trial_fail(t, "flaw %d: element %" PRIu64 " of %" PRIu64 " is %s, which %s",
                       (int)rounds[t->round].flaw, i, out->count,
                       value_format(out->type, seen).text,
                       found ? "came before" : "is not from its input");
        else
            is_taken[found - known] = true;
    }
    free(is_taken);
    free(known);
}

// The first `count` of `keys` must be different rows of the table, each with its own index.
static void check_rows(trial *t, table from, const array *keys, const array *indices,
                       uint64_t count)
{
    check_drawn_from(t, keys, 0, count, at(from.keys, 0), from.keys->count);
    for (uint64_t i = 0; indices != NULL && i < count && has_result(t); i++) {
        const uint64_t row = load_integer(indices->type, indices->seen + i * sizeof(uint32_t));
        if (row >= from.keys->count ||
            by_bits(at(from.keys, row), keys->seen + i * sizeof(float)) != 0)
            trial_fail(t, "key %" PRIu64 " has lost its value", i);
    }
}

static void sort(trial *t)
{
    const table rows = draw_table(t, true);
    unspecified(updated(rows.keys));
    while (trial_next(t))
        allow_fault(t, impel_sort(&t->policy, rows.keys->range, rows.less));
    check_rows(t, rows, rows.keys, NULL, rows.keys->count);
}

static void sort_by_key(trial *t)
{
    const table rows = draw_table(t, true);
    unspecified(updated(rows.keys));
    unspecified(updated(rows.indices));
    while (trial_next(t))
        allow_fault(
            t, impel_sort_by_key(&t->policy, rows.keys->range, rows.indices->range, rows.less));
    check_rows(t, rows, rows.keys, rows.indices, rows.keys->count);
}

static void argsort(trial *t)
{
    const table rows = draw_table(t, true);
    const array *order = output_like(t, rows.indices, rows.keys->count);
    while (trial_next(t))
        allow_fault(t, impel_argsort(&t->policy, rows.keys->range, order->range, rows.less));
    check_drawn_from(t, order, 0, order->count, at(rows.indices, 0), order->count);
}

// Segments double in length, so that every way of sorting one is tried.
static void segmented_sort_by_key(trial *t)
{
    const table rows = draw_table(t, true);
    const uint64_t count = rows.keys->count;
    const array *bounds = input(t, IMPEL_TYPE(uint32_t), 20);
    for (uint64_t i = 0; i < bounds->count; i++)
        store_integer(bounds->type, count >> (bounds->count - 1 - i), at(bounds, i));
    unspecified(updated(rows.keys));
    unspecified(updated(rows.indices));
    while (trial_next(t))
        allow_fault(t, impel_segmented_sort_by_key(&t->policy, rows.keys->range,
                                                   rows.indices->range, bounds->range, rows.less));
    check_rows(t, rows, rows.keys, rows.indices, count);
    for (uint64_t i = 0; i + 1 < bounds->count; i++) {
        const uint64_t begin = integer_at(bounds, i);
        const uint64_t end = integer_at(bounds, i + 1);
        check_drawn_from(t, rows.keys, begin, end, at(rows.keys, begin), end - begin);
    }
}

static void top_k_by_key(trial *t)
{
    const table rows = draw_table(t, true);
    const uint64_t k = smaller(rows.keys->count - 1, 50);
    const array *top = output_like(t, rows.keys, k);
    const array *indices = output_like(t, rows.indices, k);
    while (trial_next(t))
        allow_fault(t, impel_top_k_by_key(&t->policy, rows.keys->range, rows.indices->range,
                                          top->range, indices->range, rows.less, impel_discard()));
    check_rows(t, rows, top, indices, k);
}

static void nth_element(trial *t)
{
    const table rows = draw_table(t, true);
    const uint64_t count = unspecified(updated(rows.keys))->count;
    while (trial_next(t))
        allow_fault(t, impel_nth_element(&t->policy, rows.keys->range, count / 3, rows.less));
    check_rows(t, rows, rows.keys, NULL, count);
}

static impel_range first_half(const array *of)
{
    return impel_slice(of->range, 0, of->count / 2);
}

static impel_range second_half(const array *of)
{
    return impel_slice(of->range, of->count / 2, of->count - of->count / 2);
}

static void merge_by_key(trial *t)
{
    const table rows = draw_table(t, false);
    const array *merged = output_like(t, rows.keys, rows.keys->count);
    const array *indices = output_like(t, rows.indices, rows.keys->count);
    while (trial_next(t))
        allow_fault(t, impel_merge_by_key(&t->policy, first_half(rows.keys), second_half(rows.keys),
                                          first_half(rows.indices), second_half(rows.indices),
                                          merged->range, indices->range, rows.less));
    check_rows(t, rows, merged, indices, merged->count);
}

// A union drops only what matches, and keeps all of its first input.
static void set_union(trial *t)
{
    const table rows = draw_table(t, false);
    const array *out = output_like(t, rows.keys, rows.keys->count);
    const array *count = unspecified(result(t, IMPEL_TYPE(uint64_t)));
    while (trial_next(t))
        allow_fault(t, impel_set_union(&t->policy, first_half(rows.keys), second_half(rows.keys),
                                       out->range, rows.less, count->range));
    if (!has_result(t))
        return;
    const uint64_t kept = smaller(load_integer(count->type, count->seen), out->count);
    check_rows(t, rows, out, NULL, kept);

    array first = *rows.keys;
    first.seen = first.before;
    check_drawn_from(t, &first, 0, first.count / 2, out->seen, kept);
}

static void minmax_element(trial *t)
{
    const table rows = draw_table(t, true);
    const array *ends[] = {unspecified(result(t, IMPEL_TYPE(uint64_t))),
                           unspecified(result(t, IMPEL_TYPE(uint64_t)))};
    while (trial_next(t))
        allow_fault(t, impel_minmax_element(&t->policy, rows.keys->range, rows.less, ends[0]->range,
                                            ends[1]->range));
    for (size_t i = 0; i < COUNT_OF(ends) && has_result(t); i++) {
        if (load_integer(ends[i]->type, ends[i]->seen) >= rows.keys->count)
            trial_fail(t, "an index is past the end");
    }
}

#define ROUNDS .rounds = COUNT_OF(rounds)

static const example examples[] = {
    {"sort/bad_order", .describe = sort, ROUNDS},
    {"sort_by_key/bad_order", .describe = sort_by_key, ROUNDS},
    {"argsort/bad_order", .describe = argsort, ROUNDS},
    {"segmented_sort_by_key/bad_order", .describe = segmented_sort_by_key, ROUNDS,
     .high_level = true},
    {"top_k_by_key/bad_order", .describe = top_k_by_key, ROUNDS, .high_level = true},
    {"nth_element/bad_order", .describe = nth_element, ROUNDS, .high_level = true},
    {"merge_by_key/bad_order", .describe = merge_by_key, ROUNDS},
    {"set_union/bad_order", .describe = set_union, ROUNDS},
    {"minmax_element/bad_order", .describe = minmax_element, ROUNDS, .high_level = true},
    {0},
};

const family bad_orders_family = {NULL, examples};
