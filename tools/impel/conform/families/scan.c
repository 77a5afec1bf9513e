// Cases for the algorithms of scan.h.
#include "../family.h"

#include <stdlib.h>

// Exclusive with `initial`, and of the mapped elements with `map`.
static array *expect_totals(trial *t, array *in, const operation *map, const array *initial)
{
    array *out = output_for(t, in);
    accumulator sum;
    accumulator_start(&sum, t, initial != NULL ? at(initial, 0) : NULL);
    for (uint64_t i = 0; i < in->count; i++) {
        any_value term;
        if (map != NULL)
            apply(map, at(in, i), at(in, i), &term);
        if (initial != NULL)
            append(out, accumulator_exclusive(&sum));
        const void *total = accumulator_add(&sum, map != NULL ? &term : at(in, i), false);
        if (initial == NULL)
            append(out, total);
    }
    return out;
}

static void inclusive_scan(trial *t)
{
    array *in = terms(t, t->size);
    const array *out = expect_totals(t, in, NULL, NULL);
    while (trial_next(t))
        t->status = impel_inclusive_scan(&t->policy, in->range, out->range, t->ops.combine.op);
}

static void inclusive_scan_from(trial *t)
{
    array *in = terms(t, t->size);
    const array *initial = term_value(t);
    array *out = output_for(t, in);
    accumulator sum;
    accumulator_start(&sum, t, at(initial, 0));
    for (uint64_t i = 0; i < in->count; i++)
        append(out, accumulator_add(&sum, at(in, i), false));
    while (trial_next(t))
        t->status = impel_inclusive_scan_from(&t->policy, in->range, out->range, initial->range,
                                              t->ops.combine.op);
}

static void exclusive_scan(trial *t)
{
    array *in = terms(t, t->size);
    const array *initial = term_value(t);
    const array *out = expect_totals(t, in, NULL, initial);
    while (trial_next(t))
        t->status = impel_exclusive_scan(&t->policy, in->range, out->range, initial->range,
                                         t->ops.combine.op);
}

static void transform_inclusive_scan(trial *t)
{
    array *in = terms(t, t->size);
    const array *out = expect_totals(t, in, &t->ops.map, NULL);
    while (trial_next(t)) {
        t->status = impel_transform_inclusive_scan(&t->policy, in->range, out->range, t->ops.map.op,
                                                   t->ops.combine.op);
    }
}

static void transform_exclusive_scan(trial *t)
{
    array *in = terms(t, t->size);
    const array *initial = term_value(t);
    const array *out = expect_totals(t, in, &t->ops.map, initial);
    while (trial_next(t)) {
        t->status = impel_transform_exclusive_scan(&t->policy, in->range, out->range, t->ops.map.op,
                                                   initial->range, t->ops.combine.op);
    }
}

static array *expect_totals_by_key(trial *t, const array *by, array *values, const array *initial)
{
    array *out = output_for(t, values);
    bool *heads = run_heads(&t->ops.equal, by);
    serial_scan_from_heads(t, values, heads, initial, out);
    free(heads);
    return out;
}

static void inclusive_scan_by_key(trial *t)
{
    const array *by = runs(t, t->size);
    array *values = terms(t, t->size);
    const array *out = expect_totals_by_key(t, by, values, NULL);
    while (trial_next(t)) {
        t->status = impel_inclusive_scan_by_key(&t->policy, by->range, values->range, out->range,
                                                t->ops.equal.op, t->ops.combine.op);
    }
}

static void exclusive_scan_by_key(trial *t)
{
    const array *by = runs(t, t->size);
    array *values = terms(t, t->size);
    const array *initial = term_value(t);
    const array *out = expect_totals_by_key(t, by, values, initial);
    while (trial_next(t)) {
        t->status = impel_exclusive_scan_by_key(&t->policy, by->range, values->range, out->range,
                                                initial->range, t->ops.equal.op, t->ops.combine.op);
    }
}

static void wide_accumulator(trial *t)
{
    const array *in = given(t, IMPEL_TYPE(uint8_t), (const uint8_t[]){200, 100}, 2);
    const array *out = wanted(t, IMPEL_TYPE(uint32_t), (const uint32_t[]){200, 300}, 2);
    while (trial_next(t))
        t->status = impel_inclusive_scan(&t->policy, in->range, out->range, IMPEL_PLUS);
}

static void operand_order(trial *t)
{
    if (!trial_use(t, "affine"))
        return;
    const array *in = given(t, t->element->type, (const uint32_t[]){2, 1, 3, 0, 1, 5}, 3);
    const array *out = wanted(t, in->type, (const uint32_t[]){2, 1, 6, 3, 6, 8}, 3);
    while (trial_next(t))
        t->status = impel_inclusive_scan(&t->policy, in->range, out->range, t->ops.combine.op);
}

// Checks the reference's order too. With B = 2^24, B + 1 rounds to B, but B + (1 + 1) does not.
static void reproducible_order(trial *t)
{
    const float big = 0x1p24F;
    t->twists |= TWIST_REPRODUCIBLE;
    if (!trial_use(t, "f32"))
        return;
    const array *in = given(t, t->element->type, (const float[]){big, 1, 1, 1, 2}, 5);
    const array *out = wanted(t, in->type, (const float[]){big, big, big, big, big + 4}, 5);
    while (trial_next(t))
        t->status = impel_inclusive_scan(&t->policy, in->range, out->range, IMPEL_PLUS);
}

// Processors differ in the NaN that an invalid sum gives, and in which operand's they pass on.
static void one_nan(trial *t)
{
    const uint32_t infinity = 0x7f800000;
    const uint32_t nan = 0x7fc00000;
    t->twists |= TWIST_REPRODUCIBLE;
    if (!trial_use(t, "f32"))
        return;
    const array *in =
        given(t, t->element->type, (const uint32_t[]){infinity, 0xff800000, 0xffc12345}, 3);
    const array *out = wanted(t, in->type, (const uint32_t[]){infinity, nan, nan}, 3);
    while (trial_next(t))
        t->status = impel_inclusive_scan(&t->policy, in->range, out->range, IMPEL_PLUS);
}

IMPEL_COMPARE(follows, uint32_t, { return b == a + 1; });

static void equal_takes_previous_first(trial *t)
{
    const impel_type *type = IMPEL_TYPE(uint32_t);
    const array *by = given(t, type, (const uint32_t[]){4, 5, 6, 5, 4, 5}, 6);
    const array *out = wanted(t, type, (const uint32_t[]){4, 9, 15, 5, 4, 9}, 6);
    while (trial_next(t))
        t->status = impel_inclusive_scan_by_key(&t->policy, by->range, by->range, out->range,
                                                follows, IMPEL_PLUS);
}

IMPEL_MAP(top_byte, uint8_t, (uint64_t, x), { return (uint8_t)(x >> 25); });

static uint8_t top_byte_of_count(uint64_t i)
{
    return (uint8_t)((i + 1) >> 25);
}

static void scan_past_32_bits(trial *t)
{
    const uint64_t length = (UINT64_C(1) << 32) + (UINT64_C(1) << 25) + 5;
    impel_range bytes;
    if (!huge_allocate(t, length, length, &bytes))
        return;
    if (huge_check_status(t, impel_inclusive_scan(NULL, impel_constant((uint64_t)1, length),
                                                  impel_map_into(top_byte, bytes), IMPEL_PLUS)))
        huge_check(t, bytes, top_byte_of_count);
    huge_free(t, bytes);
}

enum {
    SCAN_TWISTS = TWIST_IN_PLACE | TWIST_REPRODUCIBLE
};

IMPEL_STRUCT(three_bytes, (uint8_t, a), (uint8_t, b), (uint8_t, c));
IMPEL_STRUCT(twelve_bytes, (uint32_t, a), (uint32_t, b), (uint32_t, c));
IMPEL_STRUCT(twenty_bytes, (uint32_t, a), (uint32_t, b), (uint32_t, c), (uint32_t, d),
             (uint32_t, e));

// Devices move several such elements by each access, if the arrays are aligned for that.
static void odd_sizes(trial *t)
{
    const impel_type *const types[] = {IMPEL_TYPE(three_bytes), IMPEL_TYPE(twelve_bytes),
                                       IMPEL_TYPE(twenty_bytes)};
    const impel_type *type = types[t->round % COUNT_OF(types)];
    const impel_type *field = type->fields[0].type;
    t->twists |= t->round < COUNT_OF(types) ? 0 : TWIST_UNALIGNED;
    const array *in = input(t, type, t->size / 4);
    array *out = output(t, type, in->count);
    for (uint32_t offset = 0; offset < type->size; offset += field->size) {
        uint64_t total = 0;
        for (uint64_t i = 0; i < in->count; i++) {
            const uint64_t term = draw(&t->data);
            total += term;
            store_integer(field, term, (char *)at(in, i) + offset);
            store_integer(field, total, (char *)expected_at(out, i) + offset);
        }
    }
    while (trial_next(t))
        t->status = impel_inclusive_scan(&t->policy, in->range, out->range, IMPEL_PLUS);
}

static const algorithm algorithms[] = {
    {"inclusive_scan", .describe = inclusive_scan, .allows = SCAN_TWISTS,
     .everyday =
         "i8/plain u16/plain u64/plain affine/plain affine/large padded/plain text/plain u32/views "
         "f32/reproducible f32/reproducible_large vector/reproducible f16/plain bytes/plain",
     .primitive = true},
    {"exclusive_scan", .describe = exclusive_scan, .allows = SCAN_TWISTS,
     .everyday = "f32/plain affine/plain bulky/plain u32/resident u32/overcount f64/reproducible",
     .primitive = true},
    {"inclusive_scan_from", .describe = inclusive_scan_from, .allows = SCAN_TWISTS,
     .everyday = "affine/plain f32/reproducible", .high_level = true},
    {"inclusive_scan_by_key", .describe = inclusive_scan_by_key, .allows = SCAN_TWISTS,
     .everyday = "f32/reproducible", .high_level = true},
    {"exclusive_scan_by_key", .describe = exclusive_scan_by_key, .allows = SCAN_TWISTS,
     .everyday = "affine/plain", .high_level = true},
    {"transform_inclusive_scan", .describe = transform_inclusive_scan, .allows = SCAN_TWISTS},
    {"transform_exclusive_scan", .describe = transform_exclusive_scan, .allows = SCAN_TWISTS},
    {0},
};

static const example examples[] = {
    {"inclusive_scan/odd_sizes", .describe = odd_sizes, .rounds = 6},
    {"inclusive_scan/known/wide_accumulator", .describe = wide_accumulator},
    {"inclusive_scan/known/operand_order", .describe = operand_order},
    {"inclusive_scan/known/reproducible_order", .describe = reproducible_order},
    {"inclusive_scan/known/one_nan", .describe = one_nan},
    {"inclusive_scan_by_key/known/previous_first", .describe = equal_takes_previous_first},
    {"inclusive_scan/huge", .describe = scan_past_32_bits, .huge = true},
    {0},
};

const family scan_family = {algorithms, examples};
