// Cases for the algorithms of transform.h.
#include "../family.h"

#include <math.h>
#include <string.h>

// A macro, since an operator's body cannot name the host's constants.
#define TALLIES 13

IMPEL_ACTION(tally, (uint32_t, x), IMPEL_READS(uint32_t, weights), IMPEL_WRITES(uint32_t, totals),
             { impel_atomic_add_u32(totals + x % TALLIES, weights[x % 7] + x); });

// The totals show an element that is visited twice, or never.
static void for_each(trial *t)
{
    const array *in = keys(t, t->size);
    array *weights = uncounted(terms(t, 7));
    array *totals = updated(uncounted(terms(t, TALLIES)));
    weights->usage |= USAGE_PLAIN;
    totals->usage |= USAGE_PLAIN;
    for (uint64_t i = 0; i < in->count; i++) {
        const uint64_t x = integer_at(in, i);
        *(uint32_t *)expected_at(totals, x % TALLIES) += (uint32_t)(integer_at(weights, x % 7) + x);
    }
    while (trial_next(t))
        t->status = impel_for_each(&t->policy, in->range, tally(weights->range, totals->range));
}

static void transform(trial *t)
{
    array *in = terms(t, t->size);
    array *out = output_for(t, in);
    for (uint64_t i = 0; i < in->count; i++)
        apply(&t->ops.map, at(in, i), at(in, i), expected_at(out, i));
    while (trial_next(t))
        t->status = impel_transform(&t->policy, in->range, out->range, t->ops.map.op);
}

static void transform_if(trial *t)
{
    array *in = terms(t, t->size);
    const array *subjects = subjects_of(t, in);
    array *out = output_for(t, in);
    for (uint64_t i = 0; i < in->count; i++) {
        if (chosen(t, subjects, i))
            apply(&t->ops.map, at(in, i), at(in, i), expected_at(out, i));
    }
    while (trial_next(t)) {
        t->status = impel_transform_if(&t->policy, in->range, out->range, t->ops.map.op,
                                       predicate_on(t, subjects));
    }
}

// An output that gives the call its length.
static array *whole_output(trial *t)
{
    return declare(t, t->element->type, t->size, USAGE_WRITTEN | USAGE_COUNTED);
}

static void fill(trial *t)
{
    array *out = whole_output(t);
    const array *value = key_value(t);
    for (uint64_t i = 0; i < out->count; i++)
        append(out, at(value, 0));
    while (trial_next(t))
        t->status = impel_fill(&t->policy, out->range, value->range);
}

IMPEL_MAP(tripled, uint32_t, IMPEL_CAPTURE(uint32_t, x), { return 3 * x; });

static void generate(trial *t)
{
    const uint32_t x = (uint32_t)draw(&t->shape);
    array *out = whole_output(t);
    for (uint64_t i = 0; i < out->count; i++)
        append_integer(out, UINT64_C(3) * x);
    while (trial_next(t))
        t->status = impel_generate(&t->policy, out->range, tripled(x));
}

static void sequence(trial *t)
{
    array *out = whole_output(t);
    const array *first = term_value(t);
    const array *step = term_value(t);
    if (is_float(out->type)) {
        store_float(out->type, -7.5, at(first, 0));
        store_float(out->type, 0.25, at(step, 0));
    }
    any_value next;
    memcpy(&next, at(first, 0), out->type->size);
    for (uint64_t i = 0; i < out->count; i++) {
        if (is_half(out->type)) // whose own sums would soon be inexact
            store_float(out->type, -7.5 + 0.25 * (double)i, &next);
        append(out, &next);
        value_apply(out->type, IMPEL_BUILTIN_PLUS, &next, at(step, 0), &next);
    }
    while (trial_next(t))
        t->status = impel_sequence(&t->policy, out->range, first->range, step->range);
}

IMPEL_MAP(square_plus, uint32_t, (uint64_t, i), IMPEL_CAPTURE(uint32_t, shift),
          { return (uint32_t)(i * i) + shift; });

static void tabulate(trial *t)
{
    const uint32_t shift = (uint32_t)draw(&t->shape);
    array *out = whole_output(t);
    for (uint64_t i = 0; i < out->count; i++)
        append_integer(out, i * i + shift);
    while (trial_next(t))
        t->status = impel_tabulate(&t->policy, out->range, square_plus(shift));
}

static void adjacent_difference(trial *t)
{
    array *in = terms(t, t->size);
    array *out = output_for(t, in);
    append_all(out, in->before, smaller(in->count, 1));
    for (uint64_t i = 1; i < in->count; i++)
        apply(&t->ops.binary, at(in, i), at(in, i - 1), expected_at(out, i));
    while (trial_next(t))
        t->status = impel_adjacent_difference(&t->policy, in->range, out->range, t->ops.binary.op);
}

static void replace_equal(trial *t, bool copying)
{
    array *in = keys(t, t->size);
    array *out = copying ? output_for(t, in) : updated(in);
    const array *old = key_value(t);
    const array *fresh = key_value(t);
    plant(t, in, old);
    for (uint64_t i = 0; i < in->count; i++)
        append(out, value_compare(in->type, at(in, i), at(old, 0)) == 0 ? at(fresh, 0) : at(in, i));
    while (trial_next(t)) {
        t->status = copying ? impel_replace_copy(&t->policy, in->range, out->range, old->range,
                                                 fresh->range)
                            : impel_replace(&t->policy, in->range, old->range, fresh->range);
    }
}

static void replace(trial *t)
{
    replace_equal(t, false);
}

static void replace_copy(trial *t)
{
    replace_equal(t, true);
}

static void replace_chosen(trial *t, bool copying)
{
    array *in = keys(t, t->size);
    const array *subjects = subjects_of(t, in);
    array *out = copying ? output_for(t, in) : updated(in);
    const array *fresh = key_value(t);
    for (uint64_t i = 0; i < in->count; i++)
        append(out, chosen(t, subjects, i) ? at(fresh, 0) : at(in, i));
    while (trial_next(t)) {
        const impel_op predicate = predicate_on(t, subjects);
        t->status = copying ? impel_replace_copy_if(&t->policy, in->range, out->range, predicate,
                                                    fresh->range)
                            : impel_replace_if(&t->policy, in->range, predicate, fresh->range);
    }
}

static void replace_if(trial *t)
{
    replace_chosen(t, false);
}

static void replace_copy_if(trial *t)
{
    replace_chosen(t, true);
}

IMPEL_MAP(multiply_add, float, (float, a), (float, b), IMPEL_CAPTURE(float, c),
          { return a * b + c; });

// Fused, the first would be 2^-24.
static void no_fused_multiply_add(trial *t)
{
    const array *x = given(t, IMPEL_TYPE(float), (const float[]){1 + 0x1p-12F, 2}, 2);
    const array *out = wanted(t, IMPEL_TYPE(float), (const float[]){0, 3 - 0x1p-11F}, 2);
    while (trial_next(t)) {
        t->status = impel_transform(&t->policy, impel_zip(x->range, x->range), out->range,
                                    multiply_add(-(1 + 0x1p-11F)));
    }
}

static void saturating_cast(trial *t)
{
    const float numbers[] = {-1e30F, -2.75F, 2.75F, 32767.5F, INFINITY, NAN};
    const int16_t nearest[] = {INT16_MIN, -2, 2, INT16_MAX, INT16_MAX, 0};
    const array *in = given(t, IMPEL_TYPE(float), numbers, COUNT_OF(numbers));
    const array *out = wanted(t, IMPEL_TYPE(int16_t), nearest, COUNT_OF(nearest));
    while (trial_next(t))
        t->status =
            impel_transform(&t->policy, impel_cast(int16_t, in->range), out->range, IMPEL_IDENTITY);
}

static void division_edges(trial *t)
{
    const impel_type *type = IMPEL_TYPE(int32_t);
    const array *a = given(t, type, (const int32_t[]){7, -7, 7, INT32_MIN}, 4);
    const array *b = given(t, type, (const int32_t[]){2, 2, 0, -1}, 4);
    const array *out = wanted(t, type, (const int32_t[]){3, -3, 0, INT32_MIN}, 4);
    while (trial_next(t))
        t->status =
            impel_transform(&t->policy, impel_zip(a->range, b->range), out->range, IMPEL_DIVIDES);
}

static void counting_and_constant(trial *t)
{
    const array *out = wanted(t, IMPEL_TYPE(int64_t), (const int64_t[]){10, 5, 0, -5}, 4);
    const impel_range factors =
        impel_zip(impel_counting(int64_t, -2, 4), impel_constant((int64_t)-5, 4));
    while (trial_next(t))
        t->status = impel_transform(&t->policy, factors, out->range, IMPEL_MULTIPLIES);
}

IMPEL_STRUCT(opposite, (int16_t, negated), (int16_t, size), (int32_t, widened), (int32_t, below));
IMPEL_MAP(opposite_of, opposite, (int16_t, x), {
    const int16_t negated = (int16_t)-x;
    const int16_t size = x < 0 ? negated : x;
    const opposite found = {negated, size, negated, size < 0};
    return found;
});

// -32768 is its own opposite in 16 bits, also once that is widened or compared.
static void least_16_bits(trial *t)
{
    const array *in = given(t, IMPEL_TYPE(int16_t), (const int16_t[]){INT16_MIN, -5}, 2);
    const array *widened = wanted(t, IMPEL_TYPE(int32_t), (const int32_t[]){INT16_MIN, 5}, 2);
    const opposite right[] = {{INT16_MIN, INT16_MIN, INT16_MIN, 1}, {5, 5, 5, 0}};
    const array *by_hand = wanted(t, IMPEL_TYPE(opposite), right, 2);
    while (trial_next(t)) {
        t->status = impel_copy(&t->policy, impel_map(IMPEL_NEGATE, in->range), widened->range);
        if (t->status == IMPEL_OK)
            t->status = impel_transform(&t->policy, in->range, by_hand->range, opposite_of);
    }
}

static const algorithm algorithms[] = {
    {"for_each", .describe = for_each, .domain = BASE_ONLY},
    {"transform", .describe = transform, .allows = TWIST_IN_PLACE,
     .everyday = "i8/plain f64/plain padded/plain text/plain affine/zipped i64/views "
                 "stamped/plain stamped/views",
     .primitive = true},
    {"transform_if", .describe = transform_if, .allows = TWIST_IN_PLACE | TWIST_STENCIL,
     .everyday = "u32/stencil"},
    {"fill", .describe = fill, .everyday = "bulky/plain u32/resident"},
    {"generate", .describe = generate, .domain = BASE_ONLY},
    {"sequence", .describe = sequence, .everyday = "f32/plain", .domain = NUMBERS_ONLY},
    {"tabulate", .describe = tabulate, .domain = BASE_ONLY},
    {"adjacent_difference", .describe = adjacent_difference, .allows = TWIST_IN_PLACE,
     .everyday = "u16/plain"},
    {"replace", .describe = replace, .everyday = "f32/patterns", .domain = NO_ARRAY_FIELDS},
    {"replace_if", .describe = replace_if, .allows = TWIST_STENCIL},
    {"replace_copy", .describe = replace_copy, .domain = NO_ARRAY_FIELDS},
    {"replace_copy_if", .describe = replace_copy_if, .allows = TWIST_STENCIL},
    {0},
};

static const example examples[] = {
    {"transform/known/no_fused_multiply_add", .describe = no_fused_multiply_add},
    {"transform/known/saturating_cast", .describe = saturating_cast},
    {"transform/known/division_edges", .describe = division_edges},
    {"transform/known/least_16_bits", .describe = least_16_bits},
    {"transform/known/counting_and_constant", .describe = counting_and_constant},
    {0},
};

const family transform_family = {algorithms, examples};
