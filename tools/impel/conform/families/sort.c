// Cases for the algorithms of sort.h.
#include "../family.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef impel_status sort_call(const impel_policy *, impel_range, impel_op);
typedef impel_status keyed_sort_call(const impel_policy *, impel_range, impel_range, impel_op);

static uint64_t *order_of(const trial *t, const array *in)
{
    return serial_order(&t->ops.less, in->before, in->type->size, in->count);
}

static void append_in_order(array *out, const array *in, const uint64_t *order, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++)
        append(out, at(in, order[i]));
}

static void sort_keys(trial *t, sort_call *call)
{
    array *range = updated(keys(t, t->size));
    uint64_t *order = order_of(t, range);
    append_in_order(range, range, order, range->count);
    free(order);
    while (trial_next(t))
        t->status = call(&t->policy, range->range, t->ops.less.op);
}

static void sort(trial *t)
{
    sort_keys(t, impel_sort);
}

static void stable_sort(trial *t)
{
    sort_keys(t, impel_stable_sort);
}

static void sort_pairs(trial *t, keyed_sort_call *call)
{
    array *by = updated(keys(t, t->size));
    array *values = updated(payloads(t, t->size));
    uint64_t *order = order_of(t, by);
    append_in_order(by, by, order, by->count);
    append_in_order(values, values, order, by->count);
    free(order);
    while (trial_next(t))
        t->status = call(&t->policy, by->range, values->range, t->ops.less.op);
}

static void sort_by_key(trial *t)
{
    sort_pairs(t, impel_sort_by_key);
}

static void stable_sort_by_key(trial *t)
{
    sort_pairs(t, impel_stable_sort_by_key);
}

static void sort_copy(trial *t)
{
    const array *in = keys(t, t->size);
    array *out = output(t, in->type, in->count);
    uint64_t *order = order_of(t, in);
    append_in_order(out, in, order, in->count);
    free(order);
    while (trial_next(t))
        t->status = impel_sort_copy(&t->policy, in->range, out->range, t->ops.less.op);
}

static void sort_by_key_copy(trial *t)
{
    const array *by = keys(t, t->size);
    const array *values = payloads(t, t->size);
    array *keys_out = output(t, by->type, by->count);
    array *values_out = output(t, values->type, by->count);
    uint64_t *order = order_of(t, by);
    append_in_order(keys_out, by, order, by->count);
    append_in_order(values_out, values, order, by->count);
    free(order);
    while (trial_next(t))
        t->status = impel_sort_by_key_copy(&t->policy, by->range, values->range, keys_out->range,
                                           values_out->range, t->ops.less.op);
}

// Sorted keys, often with one of them replaced by the least or the greatest.
static void check_order(trial *t, bool wants_index)
{
    const array *in = sorted_keys(t, t->size);
    const uint64_t stray = position(t, in->count);
    if (stray < in->count)
        memmove(at(in, stray), at(in, stray == 0 ? in->count - 1 : 0), in->type->size);
    uint64_t end = smaller(in->count, 1);
    while (end < in->count && !related(&t->ops.less, at(in, end), at(in, end - 1)))
        end++;
    const array *out = wants_index ? index_result(t, end) : bool_result(t, end == in->count);
    while (trial_next(t))
        t->status = (wants_index ? impel_is_sorted_until : impel_is_sorted)(
            &t->policy, in->range, t->ops.less.op, out->range);
}

static void is_sorted(trial *t)
{
    check_order(t, false);
}

static void is_sorted_until(trial *t)
{
    check_order(t, true);
}

static void argsort(trial *t)
{
    const array *in = keys(t, t->size);
    array *indices = output(t, t->element->index, in->count);
    uint64_t *order = order_of(t, in);
    for (uint64_t i = 0; i < in->count; i++)
        append_integer(indices, order[i]);
    free(order);
    while (trial_next(t))
        t->status = impel_argsort(&t->policy, in->range, indices->range, t->ops.less.op);
}

// Short inputs are simply sorted, so the middling sizes are stretched to where selection starts.
static void stretch(trial *t)
{
    if (t->size >= 10000 && t->size < 60000)
        t->size *= 4;
}

// From none to more than there are.
static uint64_t draw_k(trial *t)
{
    const uint64_t choices[] = {0,           1,       10,         100, t->size / 100, t->size / 50,
                                t->size / 2, t->size, t->size + 5};
    return choices[draw_below(&t->shape, COUNT_OF(choices))];
}

static array *expect_top(trial *t, const array *in, const uint64_t *order, uint64_t k)
{
    array *out = declare(t, in->type, k, USAGE_WRITTEN);
    append_in_order(out, in, order, smaller(k, in->count));
    return out;
}

static void top_k(trial *t)
{
    stretch(t);
    const array *in = keys(t, t->size);
    uint64_t *order = order_of(t, in);
    const array *out = expect_top(t, in, order, draw_k(t));
    free(order);
    const array *count = index_result(t, out->appended);
    while (trial_next(t))
        t->status = impel_top_k(&t->policy, in->range, out->range, t->ops.less.op, count->range);
}

static void top_k_by_key(trial *t)
{
    stretch(t);
    const array *by = keys(t, t->size);
    const array *values = payloads(t, t->size);
    uint64_t *order = order_of(t, by);
    const array *keys_out = expect_top(t, by, order, draw_k(t));
    const array *values_out = expect_top(t, values, order, keys_out->count);
    free(order);
    const array *count = index_result(t, keys_out->appended);
    while (trial_next(t)) {
        t->status = impel_top_k_by_key(&t->policy, by->range, values->range, keys_out->range,
                                       values_out->range, t->ops.less.op, count->range);
    }
}

static uint64_t digest_in_any_order(const array *of, const uint8_t *elements)
{
    uint64_t digest = 0;
    for (uint64_t i = 0; i < of->count; i++)
        digest += value_hash(of->type, elements + i * of->type->size);
    return digest;
}

// Many results are right, so this checks the promise itself.
static void nth_element(trial *t)
{
    stretch(t);
    array *range = updated(keys(t, t->size));
    const uint64_t choices[] = {0, t->size / 2, draw_below(&t->shape, t->size),
                                t->size - (t->size > 0)};
    const uint64_t nth = choices[draw_below(&t->shape, COUNT_OF(choices))];
    range->unspecified = true;
    while (trial_next(t))
        t->status = impel_nth_element(&t->policy, range->range, nth, t->ops.less.op);
    if (!trial_ok(t) || t->expected != IMPEL_OK)
        return;

    if (digest_in_any_order(range, range->seen) != digest_in_any_order(range, range->before))
        trial_fail(t, "the result is not a permutation of the input");
    const void *pivot = range->seen + nth * range->type->size;
    for (uint64_t i = 0; i < range->count; i++) {
        const void *other = range->seen + i * range->type->size;
        if (related(&t->ops.less, i < nth ? pivot : other, i < nth ? other : pivot))
            trial_fail(t, "element %" PRIu64 " is on the wrong side of element %" PRIu64, i, nth);
    }
}

static void nans_and_zeros(trial *t)
{
    const float numbers[] = {3, NAN, -0.0F, 0.0F, -NAN, -1, -0.0F};
    const uint64_t order[] = {5, 2, 3, 6, 0, 1, 4};
    array *by = updated(given(t, IMPEL_TYPE(float), numbers, 7));
    array *values =
        updated(given(t, IMPEL_TYPE(uint32_t), (const uint32_t[]){0, 1, 2, 3, 4, 5, 6}, 7));
    append_in_order(by, by, order, 7);
    append_in_order(values, values, order, 7);
    while (trial_next(t))
        t->status = impel_sort_by_key(&t->policy, by->range, values->range, IMPEL_LESS);
}

IMPEL_MAP(low_byte, uint8_t, (uint64_t, i), { return (uint8_t)i; });

static uint8_t sorted_byte(uint64_t i)
{
    return (uint8_t)(i >> 24);
}

static void sort_past_32_bits(trial *t)
{
    const uint64_t length = UINT64_C(1) << 32;
    impel_range bytes;
    if (!huge_allocate(t, length, 2 * length, &bytes))
        return;
    if (huge_check_status(t, impel_tabulate(NULL, bytes, low_byte)) &&
        huge_check_status(t, impel_sort(NULL, bytes, IMPEL_LESS)))
        huge_check(t, bytes, sorted_byte);
    huge_free(t, bytes);
}

static const algorithm algorithms[] = {
    {"sort", .describe = sort,
     .everyday =
         "u8/plain u64/plain f64/plain u32_bits/plain affine/plain affine/patterns affine/large "
         "extracted/plain padded/plain text/plain pair/zipped u32/views u32/resident u32/overcount "
         "f16/plain bf16/patterns adopted/plain",
     .primitive = true},
    {"stable_sort", .describe = stable_sort},
    {"sort_by_key", .describe = sort_by_key,
     .everyday = "i16/plain i32/plain f32/plain f32/patterns u64_bits/plain affine/resident "
                 "bulky/unaligned bf16/plain bytes/plain stamped/plain",
     .primitive = true},
    {"stable_sort_by_key", .describe = stable_sort_by_key},
    {"sort_copy", .describe = sort_copy},
    {"sort_by_key_copy", .describe = sort_by_key_copy},
    {"is_sorted", .describe = is_sorted},
    {"is_sorted_until", .describe = is_sorted_until},
    {"argsort", .describe = argsort},
    {"top_k", .describe = top_k, .everyday = "affine/patterns f16/patterns", .high_level = true},
    {"top_k_by_key", .describe = top_k_by_key, .high_level = true},
    {"nth_element", .describe = nth_element,
     .everyday = "u8/plain f32/patterns f64/patterns i16/plain u64_bits/plain extracted/plain "
                 "u32/resident",
     .high_level = true},
    {0},
};

static const example examples[] = {
    {"sort_by_key/known/nans_and_zeros", .describe = nans_and_zeros},
    {"sort/huge", .describe = sort_past_32_bits, .huge = true},
    {0},
};

const family sort_family = {algorithms, examples};
