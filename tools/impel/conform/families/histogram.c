// Cases for the algorithms of histogram.h.
#include "../family.h"

#include <math.h>
#include <stdlib.h>

static array *empty_bins(trial *t, uint64_t most)
{
    const uint64_t choices[] = {1, 7, 256, 1000, 4096, 70000};
    const uint64_t bins = smaller(choices[draw_below(&t->shape, COUNT_OF(choices))], most);
    array *counts = declare(t, t->element->index, bins, USAGE_WRITTEN);
    for (uint64_t i = 0; i < bins; i++)
        append_integer(counts, 0);
    return counts;
}

static void add_one(array *counts, uint64_t bin)
{
    void *count = expected_at(counts, bin);
    store_integer(counts->type, load_integer(counts->type, count) + 1, count);
}

static array *number_value(trial *t, int64_t number)
{
    array *made = key_value(t);
    store_integer(made->type, (uint64_t)number, at(made, 0));
    return made;
}

// Samples are whole numbers, a few of them outside the bins. Float bins are few and 4 wide,
// so that no rounding is involved; integer bins need not divide the span evenly.
static void histogram_even(trial *t)
{
    const impel_type *type = t->element->type;
    const uint64_t room = type->size < 4 ? UINT64_C(100) << (8 * type->size - 8) : 1000000;
    array *counts = empty_bins(t, is_half(type) ? 64 : is_float(type) ? 4096 : room / 4);
    const uint64_t span = is_float(type) ? 4 * counts->count : 1 + draw_below(&t->shape, room);
    const int64_t lower = is_signed(type) || is_float(type) ? -(int64_t)(span / 2) : 10;
    const array *samples = keys(t, t->size);
    for (uint64_t i = 0; i < samples->count; i++) {
        if (is_float(type) && !isfinite(load_float(type, at(samples, i))))
            continue;
        const int64_t above_lower = (int64_t)(value_hash(type, at(samples, i)) % (span + 6)) - 3;
        store_integer(type, (uint64_t)(lower + above_lower), at(samples, i));
        if (above_lower >= 0 && (uint64_t)above_lower < span)
            add_one(counts, (uint64_t)above_lower * counts->count / span);
    }
    const array *from = number_value(t, lower);
    const array *to = number_value(t, lower + (int64_t)span);
    while (trial_next(t))
        t->status =
            impel_histogram_even(&t->policy, samples->range, counts->range, from->range, to->range);
}

// Edges come from the samples' own distribution, so many samples lie on one, and some bins are
// empty because their edges are equal.
static void histogram_range(trial *t)
{
    const impel_type *type = t->element->type;
    array *counts = empty_bins(t, 4096);
    t->ops.less = (relation){.type = type, .builtin = IMPEL_BUILTIN_LESS};
    const array *edges = uncounted(sorted_keys(t, counts->count + 1));
    const array *samples = keys(t, t->size);
    for (uint64_t i = 0; i < samples->count; i++) {
        const uint64_t passed = serial_rank(&t->ops.less, edges, at(samples, i), true);
        if (passed > 0 && passed < edges->count)
            add_one(counts, passed - 1);
    }
    while (trial_next(t))
        t->status = impel_histogram_range(&t->policy, samples->range, edges->range, counts->range);
}

// Indices follow the pattern of keys, and a few of them are outside the bins.
static array *draw_indices(trial *t, uint64_t bins)
{
    const array *model = keys(t, t->size);
    array *indices = input(t, t->element->index, t->size);
    for (uint64_t i = 0; i < indices->count; i++) {
        const uint64_t hash = value_hash(model->type, at(model, i));
        const uint64_t outside =
            hash % 2 == 0 ? bins : UINT64_MAX << (8 * indices->type->size - 32);
        store_integer(indices->type, draw_below(&t->data, 50) == 0 ? outside : hash % bins,
                      at(indices, i));
    }
    return indices;
}

// The reference is a scan, from bin to bin, of the values after a stable sort by index.
static void check_bins(trial *t, const array *values, const array *initial)
{
    const uint64_t choices[] = {1, 7, 30, 256, 1000, 70000};
    const uint64_t bins = choices[draw_below(&t->shape, COUNT_OF(choices))];
    const array *indices = draw_indices(t, bins);
    array *out = declare(t, values->type, bins, USAGE_WRITTEN);
    for (uint64_t bin = 0; bin < bins; bin++)
        append(out, at(initial, 0));

    const relation by_index = {.type = indices->type, .builtin = IMPEL_BUILTIN_LESS};
    uint64_t *order = serial_order(&by_index, indices->before, indices->type->size, t->size);
    accumulator sum;
    accumulator_start(&sum, t, NULL);
    uint64_t previous = UINT64_MAX;
    for (uint64_t i = 0; i < t->size; i++) {
        const uint64_t bin = integer_at(indices, order[i]);
        if (bin >= bins)
            continue;
        accumulator_add(&sum, at(values, order[i]), bin != previous);
        accumulator_prefixed(&sum, at(initial, 0), expected_at(out, bin));
        previous = bin;
    }
    free(order);
    while (trial_next(t)) {
        t->status = impel_reduce_by_index(&t->policy, indices->range, values->range, out->range,
                                          initial->range, t->ops.combine.op);
    }
}

// Which of two equal floats IMPEL_MIN gives depends on their order, so NaNs and -0 are taken out.
static void reduce_by_index(trial *t)
{
    if (t->ops.commuting.serial != NULL)
        t->ops.combine = t->ops.commuting;
    const array *values = terms(t, t->size);
    for (uint64_t i = 0; is_float(values->type) && i < values->count; i++) {
        if (!(fabs(load_float(values->type, at(values, i))) > 0))
            store_float(values->type, 0, at(values, i));
    }
    check_bins(t, values, term_value(t));
}

IMPEL_STRUCT(summary, (uint64_t, sum), (uint32_t, count), (int16_t, least));
IMPEL_FUNCTION(summary, summaries_joined, (summary a, summary b), {
    a.sum += b.sum;
    a.count += b.count;
    a.least = b.least < a.least ? b.least : a.least;
    return a;
});
IMPEL_COMBINE(summarize, summary, { return summaries_joined(a, b); });

static void summarize_serially(const void *a, const void *b, void *result)
{
    *(summary *)result = summaries_joined(*(const summary *)a, *(const summary *)b);
}

static void summaries_by_index(trial *t)
{
    if (!trial_use(t, "pair")) // for the size of its totals, and its 64-bit indices
        return;
    t->pattern = (pattern)(t->round % PATTERN_COUNT);
    t->ops.combine = (operation){summarize, .serial = summarize_serially};
    const array *values = input(t, IMPEL_TYPE(summary), t->size);
    for (uint64_t i = 0; i < values->count; i++)
        *(summary *)at(values, i) =
            (summary){draw(&t->data), 1, (int16_t)draw_below(&t->data, 30000)};
    check_bins(t, values, given(t, values->type, &(summary){5, 7, 20000}, 1));
}

// The span times the number of bins does not fit in 64 bits.
static void widest_span(trial *t)
{
    const int64_t numbers[] = {INT64_MIN, INT64_MIN / 2 - 1, INT64_MIN / 2, -1,
                               0,         INT64_MAX - 1,     INT64_MAX};
    const array *samples = given(t, IMPEL_TYPE(int64_t), numbers, COUNT_OF(numbers));
    const array *counts = wanted(t, IMPEL_TYPE(uint32_t), (const uint32_t[]){2, 2, 1, 1}, 4);
    while (trial_next(t)) {
        t->status = impel_histogram_even(&t->policy, samples->range, counts->range,
                                         impel_value(numbers[0]), impel_value(numbers[6]));
    }
}

// Samples lie on and beside the edges of bins, and 2^32 away from those, for spans of every size.
static void integer_edges(trial *t)
{
    const impel_type *type = t->round % 2 == 0 ? IMPEL_TYPE(int32_t) : IMPEL_TYPE(int64_t);
    array *counts = empty_bins(t, 4096);
    const int64_t bins = (int64_t)counts->count;
    const uint64_t scale = UINT64_C(1) << t->round / 2 % 34;
    const int64_t choices[] = {(int64_t)scale, (int64_t)(scale + draw_below(&t->shape, scale)),
                               bins * (int64_t)(1 + scale / 4096)};
    const int64_t span = choices[draw_below(&t->shape, COUNT_OF(choices))];
    const int64_t lower = INT32_MIN + (int64_t)(draw(&t->shape) >> (32 + t->round % 3 * 15)) - 2;
    const array *samples = input(t, type, 1000);
    for (uint64_t i = 0; i < samples->count; i++) {
        const int64_t edge = (int64_t)draw_below(&t->data, counts->count + 1) * span / bins;
        const int64_t away = i % 8 < 2 ? (i % 8 == 0 ? 1 : -1) * (INT64_C(1) << 32) : 0;
        const int64_t number = lower + edge + away + (int64_t)draw_below(&t->data, 3) - 1;
        store_integer(type, (uint64_t)number, at(samples, i));
        const int64_t offset = (type->size == sizeof(int32_t) ? (int32_t)number : number) - lower;
        if (offset >= 0 && offset < span)
            add_one(counts, (uint64_t)(offset * bins / span));
    }
    while (trial_next(t)) {
        t->status = impel_histogram_even(&t->policy, samples->range, counts->range,
                                         impel_value(lower), impel_value(lower + span));
    }
}

static void on_an_edge(trial *t)
{
    const array *samples = given(t, IMPEL_TYPE(float), (const float[]){1}, 1);
    const array *counts = wanted(t, IMPEL_TYPE(uint32_t), (const uint32_t[14]){[7] = 1}, 14);
    while (trial_next(t)) {
        t->status = impel_histogram_even(&t->policy, samples->range, counts->range,
                                         impel_value(0.0F), impel_value(2.0F));
    }
}

// As floats, 0.1 and 0.3 are a little above their doubles, and 0.7 is a little below.
static void finer_limits(trial *t)
{
    const array *samples = given(t, IMPEL_TYPE(float), (const float[]){0.1F, 0.3F, 0.7F}, 3);
    const array *counts = wanted(t, IMPEL_TYPE(uint32_t), (const uint32_t[]){1, 1, 1}, 3);
    while (trial_next(t)) {
        t->status = impel_histogram_even(&t->policy, samples->range, counts->range,
                                         impel_value(0.1), impel_value(0.7));
    }
}

// Limits and samples are whole multiples of a power of two, so integers give the right bins. Every
// edge has the samples nearest to it on both sides, or on it.
static void beside_every_edge(trial *t, const impel_type *type, uint32_t bits)
{
    const double unit = ldexp(1, (int)draw_below(&t->shape, 200) - 149);
    const uint64_t bins = 1 + draw_below(&t->shape, 500);
    const uint64_t span = t->round % 2 == 0 ? bins * (1 + draw_below(&t->shape, 999))
                                            : 1 + draw_below(&t->shape, UINT64_C(1) << bits);
    const int64_t lower = -(int64_t)draw_below(&t->shape, span);
    array *counts = declare(t, IMPEL_TYPE(uint32_t), bins, USAGE_WRITTEN);
    for (uint64_t i = 0; i < bins; i++)
        append_integer(counts, 0);

    const array *samples = input(t, type, 3 * (bins + 1));
    for (uint64_t i = 0; i < samples->count; i++) {
        const int64_t above_lower = (int64_t)(i / 3 * span / bins + i % 3) - 1;
        store_float(type, (double)(lower + above_lower) * unit, at(samples, i));
        if (above_lower >= 0 && (uint64_t)above_lower < span)
            add_one(counts, (uint64_t)above_lower * bins / span);
    }
    const array *limits = input(t, type, 2);
    store_float(type, (double)lower * unit, at(limits, 0));
    store_float(type, (double)(lower + (int64_t)span) * unit, at(limits, 1));
    while (trial_next(t)) {
        const bool on_device = t->round % 4 >= 2;
        impel_range ends[2];
        for (uint64_t i = 0; i < COUNT_OF(ends); i++)
            ends[i] = on_device ? impel_slice(limits->range, i, 1)
                                : impel_range_constant(type, at(limits, i), 1);
        t->status =
            impel_histogram_even(&t->policy, samples->range, counts->range, ends[0], ends[1]);
    }
}

static void float_edges(trial *t)
{
    beside_every_edge(t, IMPEL_TYPE(float), 23);
}

static void double_edges(trial *t)
{
    if (trial_use(t, "f64"))
        beside_every_edge(t, IMPEL_TYPE(double), 52);
}

static const algorithm algorithms[] = {
    {"histogram_even", .describe = histogram_even,
     .everyday = "u8/patterns f32/patterns u32/resident u32/overcount", .domain = NUMBERS_ONLY,
     .primitive = true},
    {"histogram_range", .describe = histogram_range, .everyday = "f64/patterns",
     .domain = NUMBERS_ONLY},
    {"reduce_by_index", .describe = reduce_by_index, .allows = TWIST_REPRODUCIBLE,
     .everyday = "i8/patterns f32/patterns f32/reproducible u32/resident", .domain = NUMBERS_ONLY,
     .primitive = true, .high_level = true},
    {0},
};

static const example examples[] = {
    {"histogram_even/known/widest_span", .describe = widest_span},
    {"reduce_by_index/structs", .describe = summaries_by_index, .rounds = 12, .high_level = true},
    {"histogram_even/known/on_an_edge", .describe = on_an_edge},
    {"histogram_even/known/finer_limits", .describe = finer_limits},
    {"histogram_even/known/integer_edges", .describe = integer_edges, .rounds = 408},
    {"histogram_even/known/float_edges", .describe = float_edges, .rounds = 100},
    {"histogram_even/known/double_edges", .describe = double_edges, .rounds = 100},
    {0},
};

const family histogram_family = {algorithms, examples};
