// Cases for the algorithms of reduce.h.
#include "../family.h"

#include <stdlib.h>
#include <string.h>

// The total of step(first[i], second[i]), or of first[i] if there is no step.
static array *expect_total(trial *t, const array *initial, const operation *step,
                           const array *first, const array *second)
{
    accumulator sum;
    accumulator_start(&sum, t, at(initial, 0));
    for (uint64_t i = 0; i < first->count; i++) {
        if (step != NULL)
            accumulator_add_result(&sum, step, at(first, i), at(second, i));
        else
            accumulator_add(&sum, at(first, i), false);
    }
    array *total = result(t, first->type);
    accumulator_reduce(&sum, expected_at(total, 0));
    return total;
}

static void reduce(trial *t)
{
    const array *in = terms(t, t->size);
    const array *initial = term_value(t);
    const array *total = expect_total(t, initial, NULL, in, in);
    while (trial_next(t))
        t->status =
            impel_reduce(&t->policy, in->range, initial->range, t->ops.combine.op, total->range);
}

static void transform_reduce(trial *t)
{
    const array *in = terms(t, t->size);
    const array *initial = term_value(t);
    const array *total = expect_total(t, initial, &t->ops.map, in, in);
    while (trial_next(t)) {
        t->status = impel_transform_reduce(&t->policy, in->range, t->ops.map.op, initial->range,
                                           t->ops.combine.op, total->range);
    }
}

static void inner_product(trial *t)
{
    const array *first = terms(t, t->size);
    const array *second = terms(t, t->size);
    const array *initial = term_value(t);
    const array *total = expect_total(t, initial, &t->ops.binary, first, second);
    while (trial_next(t)) {
        t->status = impel_inner_product(&t->policy, first->range, second->range, initial->range,
                                        t->ops.combine.op, t->ops.binary.op, total->range);
    }
}

static void reduce_by_key(trial *t)
{
    const array *in = runs(t, t->size);
    const array *values = terms(t, t->size);
    array *keys_out = packed_output(t, in->type, in->count);
    array *totals = packed_output(t, values->type, in->count);
    bool *heads = run_heads(&t->ops.equal, in);
    accumulator sum;
    accumulator_start(&sum, t, NULL);
    for (uint64_t i = 0; i < in->count; i++) {
        const void *total = accumulator_add(&sum, at(values, i), heads[i]);
        if (heads[i])
            append(keys_out, at(in, i));
        if (heads[i + 1])
            append(totals, total);
    }
    free(heads);
    const array *count = index_result(t, totals->appended);
    while (trial_next(t)) {
        t->status =
            impel_reduce_by_key(&t->policy, in->range, values->range, keys_out->range,
                                totals->range, t->ops.equal.op, t->ops.combine.op, count->range);
    }
}

static void count_equal(trial *t)
{
    array *in = keys(t, t->size);
    const array *value = key_value(t);
    plant(t, in, value);
    uint64_t matches = 0;
    for (uint64_t i = 0; i < in->count; i++)
        matches += value_compare(in->type, at(in, i), at(value, 0)) == 0;
    const array *count = index_result(t, matches);
    while (trial_next(t))
        t->status = impel_count(&t->policy, in->range, value->range, count->range);
}

static void count_if(trial *t)
{
    array *in = keys(t, t->size);
    const array *subjects = subjects_of(t, in);
    uint64_t matches = 0;
    for (uint64_t i = 0; i < in->count; i++)
        matches += chosen(t, subjects, i);
    const array *count = index_result(t, matches);
    while (trial_next(t))
        t->status = impel_count_if(&t->policy, in->range, predicate_on(t, subjects), count->range);
}

static array *expect_extreme(trial *t, const array *in, bool greatest)
{
    uint64_t best = 0;
    for (uint64_t i = 1; i < in->count; i++) {
        if (related(&t->ops.less, at(in, greatest ? best : i), at(in, greatest ? i : best)))
            best = i;
    }
    return index_result(t, best);
}

static void min_element(trial *t)
{
    const array *in = keys(t, t->size);
    const array *least = expect_extreme(t, in, false);
    while (trial_next(t))
        t->status = impel_min_element(&t->policy, in->range, t->ops.less.op, least->range);
}

static void max_element(trial *t)
{
    const array *in = keys(t, t->size);
    const array *greatest = expect_extreme(t, in, true);
    while (trial_next(t))
        t->status = impel_max_element(&t->policy, in->range, t->ops.less.op, greatest->range);
}

static void minmax_element(trial *t)
{
    const array *in = keys(t, t->size);
    const array *least = expect_extreme(t, in, false);
    const array *greatest = expect_extreme(t, in, true);
    while (trial_next(t))
        t->status = impel_minmax_element(&t->policy, in->range, t->ops.less.op, least->range,
                                         greatest->range);
}

static void first_of_ties(trial *t)
{
    const array *in = given(t, IMPEL_TYPE(uint32_t), (const uint32_t[]){0, 1, 2, 3, 0}, 5);
    const array *least = index_result(t, 0);
    while (trial_next(t))
        t->status = impel_min_element(&t->policy, in->range, IMPEL_LESS, least->range);
}

// The functions x -> scale * x + shift, for (2, 1), (3, 0) and (1, 5), chain to (6, 8).
static void operand_order(trial *t)
{
    if (!trial_use(t, "affine"))
        return;
    const array *in = given(t, t->element->type, (const uint32_t[]){2, 1, 3, 0, 1, 5}, 3);
    const array *total = wanted(t, in->type, (const uint32_t[]){6, 8}, 1);
    const impel_range identity = impel_range_constant(in->type, (const uint32_t[]){1, 0}, 1);
    while (trial_next(t))
        t->status = impel_reduce(&t->policy, in->range, identity, t->ops.combine.op, total->range);
}

static void wide_accumulator(trial *t)
{
    const array *in = given(t, IMPEL_TYPE(int8_t), (const int8_t[]){-100, -100, -100, 1}, 4);
    const array *total = wanted(t, IMPEL_TYPE(int64_t), &(const int64_t){-299}, 1);
    while (trial_next(t))
        t->status = impel_reduce(&t->policy, in->range, impel_value(0), IMPEL_PLUS, total->range);
}

// Clusters combine these in hardware that knows only unsigned numbers. Half of the values are
// negative, the sums wrap many times, and some bits are set, or clear, in every value.
static void integer_operators(trial *t)
{
    enum {
        COUNT = 60001,
        TOTALS = 8
    };
    array *wide = input(t, IMPEL_TYPE(int64_t), COUNT);
    array *narrow = input(t, IMPEL_TYPE(int32_t), COUNT);
    uint64_t sum = 0;
    int32_t least = INT32_MAX;
    int32_t greatest = INT32_MIN;
    uint32_t bits[] = {UINT32_MAX, 0, UINT32_MAX, 0, 0}; // min, max, and, or, xor
    for (uint64_t i = 0; i < COUNT && trial_ok(t); i++) {
        const uint64_t value = ((i + 1) * UINT64_C(0x9e3779b97f4a7c15) | 0x410) & ~UINT64_C(0x2008);
        const uint32_t low = (uint32_t)value;
        memcpy(at(wide, i), &value, sizeof value);
        memcpy(at(narrow, i), &low, sizeof low);
        sum += value;
        least = (int32_t)low < least ? (int32_t)low : least;
        greatest = (int32_t)low > greatest ? (int32_t)low : greatest;
        bits[0] = low < bits[0] ? low : bits[0];
        bits[1] = low > bits[1] ? low : bits[1];
        bits[2] &= low;
        bits[3] |= low;
        bits[4] ^= low;
    }
    const impel_type *const i32 = IMPEL_TYPE(int32_t);
    const impel_type *const u32 = IMPEL_TYPE(uint32_t);
    const struct {
        impel_op combine;
        const array *total;
        impel_range initial;
    } totals[TOTALS] = {
        {IMPEL_PLUS, wanted(t, i32, &(const uint32_t){(uint32_t)sum}, 1), impel_value(0)},
        {IMPEL_MIN, wanted(t, i32, &least, 1), impel_value(INT32_MAX)},
        {IMPEL_MAX, wanted(t, i32, &greatest, 1), impel_value(INT32_MIN)},
        {IMPEL_MIN, wanted(t, u32, &bits[0], 1), impel_value(UINT32_MAX)},
        {IMPEL_MAX, wanted(t, u32, &bits[1], 1), impel_value(0U)},
        {IMPEL_BIT_AND, wanted(t, i32, &bits[2], 1), impel_value(-1)},
        {IMPEL_BIT_OR, wanted(t, i32, &bits[3], 1), impel_value(0)},
        {IMPEL_BIT_XOR, wanted(t, i32, &bits[4], 1), impel_value(0)},
    };
    const array *wide_total = wanted(t, wide->type, &sum, 1);
    while (trial_next(t)) {
        t->status =
            impel_reduce(&t->policy, wide->range, impel_value(0), IMPEL_PLUS, wide_total->range);
        for (uint32_t i = 0; i < TOTALS && t->status == IMPEL_OK; i++)
            t->status = impel_reduce(&t->policy,
                                     impel_range_reinterpret(totals[i].total->type, narrow->range),
                                     totals[i].initial, totals[i].combine, totals[i].total->range);
    }
}

// Each repeat is compared with the one right bit pattern.
static void repeated_keyed_sums(trial *t)
{
    const bool slow = impel_device_describe(NULL)->kind == IMPEL_DEVICE_SOFTWARE;
    t->twists |= TWIST_REPRODUCIBLE;
    t->pattern = PATTERN_FEW;
    t->size = 250000;
    t->repeats = slow ? 2 : 200;
    if (trial_use(t, "f64"))
        reduce_by_key(t);
}

static void count_past_32_bits(trial *t)
{
    const uint64_t length = (UINT64_C(1) << 32) + 1;
    const array *count = wanted(t, IMPEL_TYPE(uint64_t), &length, 1);
    while (trial_next(t))
        t->status = impel_count_if(&t->policy, impel_constant((uint8_t)1, length), IMPEL_IDENTITY,
                                   count->range);
}

static void sum_past_32_bits(trial *t)
{
    const uint64_t length = (UINT64_C(1) << 32) + 1001;
    const array *total =
        wanted(t, IMPEL_TYPE(uint64_t), &(const uint64_t){(length - 1) / 2 * length}, 1);
    while (trial_next(t)) {
        t->status = impel_reduce(&t->policy, impel_counting(uint64_t, 0, length), impel_value(0),
                                 IMPEL_PLUS, total->range);
    }
}

static const algorithm algorithms[] = {
    {"reduce", .describe = reduce, .allows = TWIST_REPRODUCIBLE,
     .everyday =
         "u8/plain i16/plain i64/plain f32/plain f32_min/plain affine/plain affine/large "
         "bulky/plain text/plain f16/plain bf16/plain bf16/reproducible adopted/host packed/plain "
         "pair/zipped u32/views u32/resident u32/overcount f32/reproducible "
         "f32/reproducible_large vector/reproducible",
     .primitive = true},
    {"reduce_by_key", .describe = reduce_by_key, .allows = TWIST_SHORT_OUTPUT | TWIST_REPRODUCIBLE,
     .everyday = "f32/plain affine/plain affine/patterns u64/views u32/resident u32/overcount "
                 "f64/reproducible",
     .primitive = true},
    {"transform_reduce", .describe = transform_reduce, .allows = TWIST_REPRODUCIBLE},
    {"inner_product", .describe = inner_product, .allows = TWIST_REPRODUCIBLE,
     .everyday = "f64/reproducible"},
    {"count", .describe = count_equal, .domain = NO_ARRAY_FIELDS},
    {"count_if", .describe = count_if, .allows = TWIST_STENCIL, .everyday = "bytes/plain"},
    {"min_element", .describe = min_element, .high_level = true},
    {"max_element", .describe = max_element, .everyday = "f32/patterns bf16/patterns",
     .high_level = true},
    {"minmax_element", .describe = minmax_element, .everyday = "affine/patterns i8/views",
     .high_level = true},
    {0},
};

static const example examples[] = {
    {"min_element/known/first_of_ties", .describe = first_of_ties},
    {"reduce/known/operand_order", .describe = operand_order},
    {"reduce/known/wide_accumulator", .describe = wide_accumulator},
    {"reduce/known/integer_operators", .describe = integer_operators},
    {"reduce_by_key/known/repeated_sums", .describe = repeated_keyed_sums},
    {"count_if/huge", .describe = count_past_32_bits, .huge = true},
    {"reduce/huge", .describe = sum_past_32_bits, .huge = true},
    {0},
};

const family reduce_family = {algorithms, examples};
