// Cases for the algorithms of search.h.
#include "../family.h"

#include <string.h>

// The shape of impel_find_if, impel_all_of and their like.
typedef impel_status test_call(const impel_policy *, impel_range, impel_op, impel_range);

static void find(trial *t)
{
    array *in = keys(t, t->size);
    const array *value = key_value(t);
    plant(t, in, value);
    uint64_t first = 0;
    while (first < in->count && value_compare(in->type, at(in, first), at(value, 0)) != 0)
        first++;
    const array *index = index_result(t, first);
    while (trial_next(t))
        t->status = impel_find(&t->policy, in->range, value->range, index->range);
}

typedef enum answer {
    ANSWER_INDEX,
    ANSWER_FOUND,
    ANSWER_NOT_FOUND,
} answer;

// Looks for the first element that meets the predicate, or that fails it.
static void look_for(trial *t, bool meeting, answer kind, test_call *call)
{
    array *in = keys(t, t->size);
    array *subjects = subjects_of(t, in);
    const uint64_t first = position(t, in->count);
    for (uint64_t i = 0; i < smaller(first + 1, in->count); i++)
        force(t, subjects, i, i == first ? meeting : !meeting);
    const array *out = kind == ANSWER_INDEX
                           ? index_result(t, first)
                           : bool_result(t, (first < in->count) == (kind == ANSWER_FOUND));
    while (trial_next(t))
        t->status = call(&t->policy, in->range, predicate_on(t, subjects), out->range);
}

static void find_if(trial *t)
{
    look_for(t, true, ANSWER_INDEX, impel_find_if);
}

static void find_if_not(trial *t)
{
    look_for(t, false, ANSWER_INDEX, impel_find_if_not);
}

static void all_of(trial *t)
{
    look_for(t, false, ANSWER_NOT_FOUND, impel_all_of);
}

static void any_of(trial *t)
{
    look_for(t, true, ANSWER_FOUND, impel_any_of);
}

static void none_of(trial *t)
{
    look_for(t, true, ANSWER_NOT_FOUND, impel_none_of);
}

static void compare_ranges(trial *t, bool wants_index)
{
    const array *first = keys(t, t->size);
    const array *second = terms(t, t->size);
    memcpy(second->before, first->before, position(t, t->size) * first->type->size);
    uint64_t same = 0;
    while (same < t->size && related(&t->ops.equal, at(first, same), at(second, same)))
        same++;
    const array *out = wants_index ? index_result(t, same) : bool_result(t, same == t->size);
    while (trial_next(t)) {
        t->status = (wants_index ? impel_mismatch : impel_equal)(
            &t->policy, first->range, second->range, t->ops.equal.op, out->range);
    }
}

static void equal(trial *t)
{
    compare_ranges(t, false);
}

static void mismatch(trial *t)
{
    compare_ranges(t, true);
}

typedef struct lookup {
    const array *sorted;
    const array *needles;
} lookup;

// The haystack is empty for one small size with needles.
static lookup draw_lookup(trial *t)
{
    const array *sorted = sorted_keys(t, t->size == 1 ? 0 : t->size / 2 + 1);
    return (lookup){sorted, keys(t, t->size)};
}

static uint64_t rank_of(const trial *t, lookup in, uint64_t i, bool with_equals)
{
    return serial_rank(&t->ops.less, in.sorted, at(in.needles, i), with_equals);
}

static array *expect_ranks(trial *t, lookup in, bool with_equals)
{
    array *out = output(t, t->element->index, t->size);
    for (uint64_t i = 0; i < t->size; i++)
        append_integer(out, rank_of(t, in, i, with_equals));
    return out;
}

static void lower_bound(trial *t)
{
    const lookup in = draw_lookup(t);
    const array *out = expect_ranks(t, in, false);
    while (trial_next(t))
        t->status = impel_lower_bound(&t->policy, in.sorted->range, in.needles->range, out->range,
                                      t->ops.less.op);
}

static void upper_bound(trial *t)
{
    const lookup in = draw_lookup(t);
    const array *out = expect_ranks(t, in, true);
    while (trial_next(t))
        t->status = impel_upper_bound(&t->policy, in.sorted->range, in.needles->range, out->range,
                                      t->ops.less.op);
}

static void binary_search(trial *t)
{
    const lookup in = draw_lookup(t);
    array *out = output(t, IMPEL_TYPE(bool), t->size);
    for (uint64_t i = 0; i < t->size; i++)
        append_integer(out, rank_of(t, in, i, false) < rank_of(t, in, i, true));
    while (trial_next(t))
        t->status = impel_binary_search(&t->policy, in.sorted->range, in.needles->range, out->range,
                                        t->ops.less.op);
}

static void equal_range(trial *t)
{
    const lookup in = draw_lookup(t);
    const array *lower = expect_ranks(t, in, false);
    const array *upper = expect_ranks(t, in, true);
    while (trial_next(t)) {
        t->status = impel_equal_range(&t->policy, in.sorted->range, in.needles->range, lower->range,
                                      upper->range, t->ops.less.op);
    }
}

// Sorted needles let searches share their first steps, which a few strays must not spoil. A GPU
// takes that path only for many needles. Sorted key j is 3 * (j / 2).
static void sorted_needles(trial *t)
{
    const bool is_gpu = impel_device_describe(NULL)->kind < IMPEL_DEVICE_CPU;
    const uint64_t count = is_gpu ? 600011 : 9001;
    const uint64_t lengths[] = {2, 1000, 300002};
    const array *sorted = input(t, IMPEL_TYPE(uint32_t), lengths[t->round % COUNT_OF(lengths)]);
    for (uint64_t j = 0; j < sorted->count; j++)
        store_integer(sorted->type, 3 * (j / 2), at(sorted, j));
    const array *needles = input(t, IMPEL_TYPE(uint32_t), count);
    array *out = output(t, t->element->index, count);
    for (uint64_t i = 0; i < count; i++) {
        const bool strays = t->round >= COUNT_OF(lengths) && draw_below(&t->data, 1000) == 0;
        const uint64_t needle =
            (strays ? draw_below(&t->data, count) : i) * 2 * sorted->count / count;
        store_integer(needles->type, needle, at(needles, i));
        append_integer(out, smaller((needle + 2) / 3 * 2, sorted->count));
    }
    while (trial_next(t)) {
        t->status =
            impel_lower_bound(&t->policy, sorted->range, needles->range, out->range, IMPEL_LESS);
    }
}

IMPEL_STRUCT(two_part_key, (uint32_t, major), (uint32_t, minor));

// A GPU lets the first fields decide where it can, so they are all different, often equal, or all
// equal. In ascending order, key j is {j / run, 2 * (j % run)}. The last round has so many needles
// that a GPU keeps more of the keys in local memory.
static void struct_keys(trial *t)
{
    const uint64_t length = 70000;
    const uint64_t runs[] = {1, 50, length};
    const uint64_t run = runs[t->round % COUNT_OF(runs)];
    const bool is_upper = t->round % 2 == 1;
    const bool descends = t->round / 6 % 2 == 1;
    const bool is_gpu = impel_device_describe(NULL)->kind < IMPEL_DEVICE_CPU;
    const uint64_t count = !is_gpu ? 3001 : t->round < 12 ? 530011 : 8400011;
    const array *sorted = input(t, IMPEL_TYPE(two_part_key), length);
    for (uint64_t j = 0; j < length; j++)
        *(two_part_key *)at(sorted, descends ? length - 1 - j : j) =
            (two_part_key){(uint32_t)(j / run), (uint32_t)(2 * (j % run))};
    const array *needles = input(t, sorted->type, count);
    array *out = output(t, IMPEL_TYPE(uint32_t), count);
    for (uint64_t i = 0; i < count; i++) {
        const uint64_t major = draw_below(&t->data, length / run + 1);
        const uint64_t minor = draw_below(&t->data, 2 * run + 1);
        *(two_part_key *)at(needles, i) = (two_part_key){(uint32_t)major, (uint32_t)minor};
        const uint64_t in_run = is_upper != descends ? minor / 2 + 1 : (minor + 1) / 2;
        const uint64_t rank = smaller(major * run + smaller(in_run, run), length);
        append_integer(out, descends ? length - rank : rank);
    }
    while (trial_next(t)) {
        t->status = (is_upper ? impel_upper_bound : impel_lower_bound)(
            &t->policy, sorted->range, needles->range, out->range,
            descends ? IMPEL_GREATER : IMPEL_LESS);
    }
}

static void find_past_32_bits(trial *t)
{
    const uint64_t place = (UINT64_C(1) << 32) + 12345;
    const array *index = wanted(t, IMPEL_TYPE(uint64_t), &place, 1);
    while (trial_next(t))
        t->status = impel_find(&t->policy, impel_counting(uint64_t, 0, place + 99),
                               impel_value(place), index->range);
}

static const algorithm algorithms[] = {
    {"find", .describe = find, .everyday = "f64/patterns", .domain = NO_ARRAY_FIELDS},
    {"find_if", .describe = find_if, .allows = TWIST_STENCIL,
     .everyday = "u32/resident u32/overcount padded/views", .primitive = true},
    {"find_if_not", .describe = find_if_not, .allows = TWIST_STENCIL},
    {"all_of", .describe = all_of, .allows = TWIST_STENCIL},
    {"any_of", .describe = any_of, .allows = TWIST_STENCIL},
    {"none_of", .describe = none_of, .allows = TWIST_STENCIL},
    {"equal", .describe = equal},
    {"mismatch", .describe = mismatch},
    {"lower_bound", .describe = lower_bound, .everyday = "f32/patterns u32/resident",
     .high_level = true},
    {"upper_bound", .describe = upper_bound, .everyday = "affine/patterns", .high_level = true},
    {"binary_search", .describe = binary_search},
    {"equal_range", .describe = equal_range},
    {0},
};

static const example examples[] = {
    {"lower_bound/sorted_needles", .describe = sorted_needles, .rounds = 6, .high_level = true},
    {"lower_bound/struct_keys", .describe = struct_keys, .rounds = 13, .high_level = true},
    {"find/huge", .describe = find_past_32_bits, .huge = true},
    {0},
};

const family search_family = {algorithms, examples};
