// Cases for the algorithms of histogram.h.
#include "../family.h"

#include <math.h>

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
    array *counts = empty_bins(t, is_float(type) ? 4096 : room / 4);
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

static const algorithm algorithms[] = {
    {"histogram_even", .describe = histogram_even,
     .everyday = "u8/patterns f32/patterns u32/resident u32/overcount", .domain = NUMBERS_ONLY,
     .primitive = true},
    {"histogram_range", .describe = histogram_range, .everyday = "f64/patterns",
     .domain = NUMBERS_ONLY},
    {0},
};

static const example examples[] = {
    {"histogram_even/known/widest_span", .describe = widest_span},
    {0},
};

const family histogram_family = {algorithms, examples};
