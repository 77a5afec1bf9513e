// Cases for keys that are sorted by their leading digits first: 64-bit numbers, keys of several
// columns, and strings. What matters is how long the runs of keys that tie on those digits are.
#include "../family.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum tie_shape {
    TIES_RARE,
    TIES_SHORT,
    TIES_OF_EVERY_LENGTH,
    TIES_LONG,
    TIES_ONE_GIANT, // of equal keys, but for a few
    TIES_EQUAL_KEYS,
    TIES_MANY_SPOILT, // long runs of equal keys, a fifth of which have one other among them
    TIES_EVERYWHERE,
    TIE_SHAPES,
} tie_shape;

typedef struct halves {
    uint64_t leading;
    uint64_t trailing;
} halves;

static halves draw_halves(trial *t)
{
    const uint64_t bits = draw(&t->data);
    const uint64_t trailing = draw(&t->data);
    switch ((tie_shape)t->round) {
    case TIES_RARE:
        return (halves){bits, trailing};
    case TIES_SHORT:
        return (halves){scramble(bits % (t->size / 3)), trailing};
    case TIES_OF_EVERY_LENGTH:
        return (halves){
            scramble(bits % 4 != 0 ? bits : bits >> 2 & (UINT64_MAX >> (52 + trailing % 12))),
            trailing};
    case TIES_LONG:
        return (halves){scramble(bits % 3), trailing};
    case TIES_ONE_GIANT:
        return bits % 2 == 0 ? (halves){bits, trailing}
                             : (halves){scramble(1), bits % t->size < 6 ? trailing : scramble(2)};
    case TIES_EQUAL_KEYS:
        return (halves){scramble(bits % 5), scramble(bits % 5)};
    case TIES_MANY_SPOILT: {
        const uint64_t length = t->size > 1000000 ? 2000 : 400;
        return (halves){scramble(bits % (t->size / length + 1)), trailing % (5 * length) == 0};
    }
    default:
        return (halves){scramble(1), trailing};
    }
}

// Sorts the keys with their indices as values, in place or else to other arrays.
static void check_sort(trial *t, array *by, const relation *less, bool copies)
{
    array *values = input(t, IMPEL_TYPE(uint32_t), by->count);
    for (uint64_t i = 0; i < by->count; i++)
        store_integer(values->type, i, at(values, i));
    array *keys_out = copies ? output(t, by->type, by->count) : updated(by);
    array *values_out = copies ? output(t, values->type, by->count) : updated(values);
    uint64_t *order = serial_order(less, by->before, by->type->size, by->count);
    for (uint64_t i = 0; i < by->count; i++) {
        append(keys_out, at(by, order[i]));
        append_integer(values_out, order[i]);
    }
    free(order);
    while (trial_next(t)) {
        t->status = copies ? impel_sort_by_key_copy(&t->policy, by->range, values->range,
                                                    keys_out->range, values_out->range, less->op)
                           : impel_sort_by_key(&t->policy, by->range, values->range, less->op);
    }
}

static relation builtin_order(const impel_type *type, impel_builtin builtin)
{
    return (relation){impel_op_builtin(builtin), type, builtin, NULL};
}

// Each element starts with 64 bits of key. They are any at all, so doubles include NaNs.
static array *wide_input(trial *t, const impel_type *type)
{
    // A GPU sorts fewer than 2^22 keys by all their digits.
    t->size = impel_device_describe(NULL)->kind < IMPEL_DEVICE_CPU ? 4200007 : 2 * t->size;
    array *by = input(t, type, t->size);
    for (uint64_t i = 0; i < by->count; i++) {
        const halves drawn = draw_halves(t);
        const uint64_t bits = drawn.leading << 32 | (uint32_t)drawn.trailing;
        memcpy(at(by, i), &bits, sizeof bits);
    }
    return by;
}

static void sort_numbers(trial *t, const impel_type *type, impel_builtin builtin)
{
    array *by = wide_input(t, type);
    const relation less = builtin_order(type, builtin);
    check_sort(t, by, &less, false);
}

static void wide_integers(trial *t)
{
    sort_numbers(t, IMPEL_TYPE(uint64_t), IMPEL_BUILTIN_LESS);
}

static void wide_floats(trial *t)
{
    if (trial_use(t, "f64"))
        sort_numbers(t, IMPEL_TYPE(double), IMPEL_BUILTIN_GREATER);
}

IMPEL_STRUCT(stamped, (int64_t, time), (uint64_t, serial));
IMPEL_MAP(time_of, int64_t, (stamped, x), { return x.time; });

static void wide_field(trial *t)
{
    array *range = updated(wide_input(t, IMPEL_TYPE(stamped)));
    for (uint64_t i = 0; i < range->count; i++)
        ((stamped *)at(range, i))->serial = i;
    const relation by_time = builtin_order(IMPEL_TYPE(int64_t), IMPEL_BUILTIN_LESS);
    uint64_t *order = serial_order(&by_time, range->before, sizeof(stamped), range->count);
    for (uint64_t i = 0; i < range->count; i++)
        append(range, at(range, order[i]));
    free(order);
    while (trial_next(t))
        t->status = impel_sort(&t->policy, range->range, impel_by(time_of, IMPEL_LESS));
}

IMPEL_STRUCT(date, (int16_t, year), (uint8_t, month), (bool, is_late), (int32_t, serial));

static bool date_before(const void *a, const void *b)
{
    const date x = *(const date *)a;
    const date y = *(const date *)b;
    if (x.year != y.year)
        return x.year > y.year;
    if (x.month != y.month)
        return x.month < y.month;
    return x.is_late != y.is_late ? x.is_late : x.serial < y.serial;
}

// One word holds all the columns, and gives them back.
static void integer_columns(trial *t)
{
    array *by = input(t, IMPEL_TYPE(date), t->size);
    for (uint64_t i = 0; i < by->count; i++) {
        const halves drawn = draw_halves(t);
        *(date *)at(by, i) =
            (date){(int16_t)((int32_t)(drawn.leading % 9) - 4), (uint8_t)(drawn.leading >> 8),
                   drawn.trailing % 2 == 0, (int32_t)(drawn.trailing % 99) - 50};
    }
    const relation less = {impel_by_columns(IMPEL_GREATER, IMPEL_LESS, IMPEL_GREATER, IMPEL_LESS),
                           .serial = date_before};
    check_sort(t, by, &less, t->round % 2 == 1);
}

IMPEL_STRUCT(triple, (int32_t, first), (uint32_t, second), (int16_t, third));

// Two words hold all the columns, and give them back.
static void two_words(trial *t)
{
    array *by = updated(input(t, IMPEL_TYPE(triple), t->size));
    for (uint64_t i = 0; i < by->count; i++) {
        const halves drawn = draw_halves(t);
        *(triple *)at(by, i) = (triple){(int32_t)drawn.leading, (uint32_t)(drawn.leading >> 32),
                                        (int16_t)drawn.trailing};
    }
    const relation less =
        builtin_order(by->type, t->round % 2 == 0 ? IMPEL_BUILTIN_LESS : IMPEL_BUILTIN_GREATER);
    uint64_t *order = serial_order(&less, by->before, by->type->size, by->count);
    for (uint64_t i = 0; i < by->count; i++)
        append(by, at(by, order[i]));
    free(order);
    while (trial_next(t))
        t->status = impel_sort(&t->policy, by->range, less.op);
}

IMPEL_STRUCT(scored, (uint32_t, group), (float, score), (uint64_t, ignored));

static bool scored_before(const void *a, const void *b)
{
    const scored *x = a;
    const scored *y = b;
    if ((x->group & 0xff0) != (y->group & 0xff0))
        return (x->group & 0xff0) < (y->group & 0xff0);
    return value_compare(IMPEL_TYPE(float), &x->score, &y->score) > 0;
}

// Bits that are not compared, zeros' signs and NaNs' payloads must all survive.
static void float_column(trial *t)
{
    const float scores[] = {-0.0F, 0.0F, NAN, -NAN, INFINITY, -INFINITY, 1e-40F, -2, 2};
    array *by = input(t, IMPEL_TYPE(scored), t->size);
    for (uint64_t i = 0; i < by->count; i++) {
        const halves drawn = draw_halves(t);
        *(scored *)at(by, i) =
            (scored){(uint32_t)drawn.leading, scores[drawn.trailing % COUNT_OF(scores)], i};
    }
    const relation less = {impel_by_columns(impel_by_bits(4, 12, IMPEL_LESS), IMPEL_GREATER),
                           .serial = scored_before};
    check_sort(t, by, &less, false);
}

IMPEL_STRUCT(label, (uint8_t, text, 19), (int8_t, signs, 3), (int16_t, codes, 2));

// The halves lie in the first and third words, with a byte of few values in the second.
static array *draw_labels(trial *t)
{
    array *made = input(t, IMPEL_TYPE(label), t->size);
    for (uint64_t i = 0; i < made->count; i++) {
        const halves drawn = draw_halves(t);
        label *each = memset(at(made, i), 'a', sizeof *each);
        memcpy(each->text + 1, &drawn.leading, 6);
        each->text[12] = (uint8_t)(drawn.trailing % 3 * 100);
        each->signs[1] = (int8_t)((int32_t)(drawn.trailing >> 8 & 3) - 2);
        each->codes[1] = (int16_t)((int32_t)(drawn.trailing >> 16 & 0xffff) - 32768);
    }
    return made;
}

static void strings(trial *t)
{
    t->size /= 2;
    const relation less = builtin_order(IMPEL_TYPE(label), IMPEL_BUILTIN_LESS);
    check_sort(t, draw_labels(t), &less, false);
}

// So few are sorted by comparing them.
static void few_strings(trial *t)
{
    t->size = 999;
    const relation less = builtin_order(IMPEL_TYPE(label), IMPEL_BUILTIN_GREATER);
    check_sort(t, draw_labels(t), &less, true);
}

static void equal_strings(trial *t)
{
    t->size = 999;
    const array *labels = draw_labels(t);
    uint64_t runs = 1;
    for (uint64_t i = 1; i < labels->count; i++)
        runs += value_compare(labels->type, at(labels, i - 1), at(labels, i)) != 0;
    const array *count = index_result(t, runs);
    while (trial_next(t))
        t->status = impel_unique_count(&t->policy, labels->range, IMPEL_EQUAL, count->range);
}

static const example examples[] = {
    {"sort_by_key/ties/u64", .describe = wide_integers, .rounds = TIE_SHAPES},
    {"sort_by_key/ties/integer_columns", .describe = integer_columns, .rounds = 2},
    {"sort/ties/two_words", .describe = two_words, .rounds = TIE_SHAPES},
    {"sort_by_key/ties/float_column", .describe = float_column, .rounds = 2},
    {"sort_by_key/ties/strings", .describe = strings, .rounds = TIE_SHAPES, .high_level = true},
    {"sort_by_key/ties/few_strings", .describe = few_strings, .rounds = TIE_SHAPES},
    {"unique_count/ties/strings", .describe = equal_strings, .rounds = TIE_SHAPES},
    {0},
};

const family wide_keys_family = {NULL, examples};

// On a GPU these take long to check, and one job runs all the examples of a family in turn.
static const example float_examples[] = {
    {"sort_by_key/ties/f64", .describe = wide_floats, .rounds = TIE_SHAPES},
    {0},
};
static const example field_examples[] = {
    {"sort/ties/wide_field", .describe = wide_field, .rounds = TIE_SHAPES},
    {0},
};

const family wide_floats_family = {NULL, float_examples};
const family wide_fields_family = {NULL, field_examples};
