// Draws keys, runs, terms and segments.
#include "data.h"

#include "serial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Keys come from a small number, so that the arrays of one trial have keys in common.
static uint64_t key_numbered(const trial *t, uint64_t number)
{
    return scramble(t->salt + number);
}

static uint64_t draw_key(trial *t)
{
    const uint64_t bits = draw(&t->data);
    switch (t->pattern) {
    case PATTERN_RANDOM:
        return bits;
    case PATTERN_SKEWED:
        return key_numbered(t, (uint64_t)__builtin_ctzll(bits | UINT64_C(1) << 63) / 2);
    case PATTERN_FEW:
        return key_numbered(t, bits % 11);
    case PATTERN_NARROW:
        return bits & 0xff00ffU;
    case PATTERN_EQUAL:
        return key_numbered(t, 0);
    default:
        return key_numbered(t, bits % (t->size / 3 + 2));
    }
}

static void make_key(trial *t, uint64_t key, void *out)
{
    t->element->make(t->element->type, key, draw(&t->data), out);
}

static array *unordered_keys(trial *t, uint64_t count)
{
    array *made = input(t, t->element->type, count);
    for (uint64_t i = 0; i < count; i++)
        make_key(t, draw_key(t), at(made, i));
    return made;
}

static array *arrange(const trial *t, array *in, bool descending)
{
    const uint64_t size = in->type->size;
    uint64_t *order = serial_order(&t->ops.less, in->before, size, in->count);
    uint8_t *original = allocate(in->count, size);
    memcpy(original, in->before, in->count * size);
    for (uint64_t i = 0; i < in->count; i++)
        memcpy(at(in, descending ? in->count - 1 - i : i), original + order[i] * size, size);
    free(original);
    free(order);
    return in;
}

array *keys(trial *t, uint64_t count)
{
    array *made = unordered_keys(t, count);
    if (t->pattern == PATTERN_ASCENDING || t->pattern == PATTERN_DESCENDING)
        arrange(t, made, t->pattern == PATTERN_DESCENDING);
    return made;
}

array *sorted_keys(trial *t, uint64_t count)
{
    return arrange(t, unordered_keys(t, count), false);
}

// The mean length of a run or a segment.
static uint64_t usual_length(const trial *t)
{
    static const uint64_t lengths[PATTERN_COUNT] = {
        [PATTERN_DUPLICATES] = 12, [PATTERN_RANDOM] = 2,      [PATTERN_SKEWED] = 3,
        [PATTERN_FEW] = 3000,      [PATTERN_NARROW] = 200,    [PATTERN_EQUAL] = UINT64_MAX,
        [PATTERN_ASCENDING] = 1,   [PATTERN_DESCENDING] = 40,
    };
    return lengths[t->pattern];
}

// Neighbouring runs differ, but keys recur. A skewed input has one giant run in its middle.
static array *draw_runs(trial *t, uint64_t count, bool identical)
{
    array *made = input(t, t->element->type, count);
    uint64_t number = 0;
    for (uint64_t i = 0; i < count; i++) {
        const bool in_giant =
            t->pattern == PATTERN_SKEWED && i > count / 8 && i < count - count / 8;
        if (!in_giant && draw_below(&t->data, usual_length(t)) == 0)
            number = (number + 1 + draw_below(&t->data, 60)) % 61;
        const uint64_t key = key_numbered(t, number);
        const bool same = identical && !is_number(made->type);
        t->element->make(made->type, key, same ? key : draw(&t->data), at(made, i));
    }
    return made;
}

array *runs(trial *t, uint64_t count)
{
    return draw_runs(t, count, false);
}

array *clones(trial *t, uint64_t count)
{
    return draw_runs(t, count, true);
}

static void make_summand(const trial *t, const impel_type *type, uint64_t bits, void *out)
{
    static const double exact[] = {-3, -2, -1, -0.0, 0, 1, 2, 3};
    if (twisted(t, TWIST_REPRODUCIBLE))
        store_float(type, ldexp((double)(int64_t)bits, -70 + (int)(bits % 14)), out);
    else
        store_float(type, exact[bits % COUNT_OF(exact)], out);
}

static void make_term(const trial *t, generator *source, uint8_t *out)
{
    const impel_type *type = t->element->type;
    if (!element_rounds(t->element)) {
        const uint64_t key = draw(source);
        t->element->make(type, key, draw(source), out);
    } else if (is_number(type)) {
        make_summand(t, type, draw(source), out);
    } else {
        for (uint32_t i = 0; i < type->field_count; i++)
            make_summand(t, type->fields[i].type, draw(source), out + type->fields[i].offset);
    }
}

array *terms(trial *t, uint64_t count)
{
    array *made = input(t, t->element->type, count);
    for (uint64_t i = 0; i < count; i++)
        make_term(t, &t->data, at(made, i));
    return made;
}

array *payloads(trial *t, uint64_t count)
{
    array *made = input(t, t->element->payload, count);
    const uint64_t bytes = count * made->type->size;
    for (uint64_t i = 0; i < bytes; i += sizeof(uint64_t)) {
        const uint64_t bits = draw(&t->data);
        memcpy(made->before + i, &bits, smaller(sizeof bits, bytes - i));
    }
    return made;
}

array *key_value(trial *t)
{
    array *made = declare(t, t->element->type, 1, USAGE_READ | USAGE_VALUE);
    const uint64_t key = draw(&t->shape);
    t->element->make(made->type, key, draw(&t->shape), at(made, 0));
    return made;
}

array *term_value(trial *t)
{
    array *made = declare(t, t->element->type, 1, USAGE_READ | USAGE_VALUE);
    make_term(t, &t->shape, at(made, 0));
    return made;
}

void plant(trial *t, array *in, const array *value)
{
    const bool sign_is_ignored =
        is_float(in->type) && !(fabs(load_float(in->type, at(value, 0))) > 0);
    for (uint64_t i = position(t, in->count); i < in->count; i += 1 + draw_below(&t->data, 5)) {
        memcpy(at(in, i), at(value, 0), in->type->size);
        if (sign_is_ignored && i % 2 == 0)
            value_apply(in->type, IMPEL_BUILTIN_NEGATE, at(in, i), at(in, i), at(in, i));
    }
}

void force(trial *t, array *in, uint64_t i, bool meeting)
{
    while (chosen(t, in, i) != meeting)
        make_key(t, draw(&t->data), at(in, i));
}

uint64_t position(trial *t, uint64_t count)
{
    switch (draw_below(&t->data, 8)) {
    case 0:
        return 0;
    case 1:
        return count - (count > 0);
    case 2:
    case 3:
        return count;
    default:
        return draw_below(&t->data, count);
    }
}

static int compare_cuts(const void *a, const void *b)
{
    return value_compare(IMPEL_TYPE(uint64_t), a, b);
}

// Skewed cuts crowd both ends, which gives many empty segments around one giant one.
array *offsets(trial *t, uint64_t begin, uint64_t end)
{
    const uint64_t count = end - begin;
    const uint64_t segments = count / usual_length(t) + (t->pattern == PATTERN_EQUAL ? 1 : 3);
    uint64_t *cuts = allocate(segments + 1, sizeof *cuts);
    for (uint64_t i = 1; i < segments; i++) {
        cuts[i] = draw_below(&t->data, (t->pattern == PATTERN_SKEWED ? count / 20 : count) + 1);
        if (i % 2 == 0)
            cuts[i] = count - cuts[i];
    }
    cuts[segments] = count;
    qsort(cuts, segments, sizeof *cuts, compare_cuts);
    array *made = declare(t, t->element->index, segments + 1, USAGE_READ);
    for (uint64_t i = 0; i <= segments; i++)
        store_integer(made->type, begin + cuts[i], at(made, i));
    free(cuts);
    return made;
}

array *given(trial *t, const impel_type *type, const void *elements, uint64_t count)
{
    array *made = input(t, type, count);
    memcpy(made->before, elements, count * type->size);
    return made;
}

array *wanted(trial *t, const impel_type *type, const void *elements, uint64_t count)
{
    array *made = declare(t, type, count, USAGE_WRITTEN);
    append_all(made, elements, count);
    return made;
}

void append_all(array *to, const void *elements, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++)
        append(to, (const uint8_t *)elements + i * to->type->size);
}

array *subjects_of(trial *t, array *in)
{
    return twisted(t, TWIST_STENCIL) ? keys(t, in->count) : in;
}

impel_op predicate_on(const trial *t, const array *subjects)
{
    const impel_op predicate = t->ops.predicates[0].op;
    return twisted(t, TWIST_STENCIL) ? impel_stencil(subjects->range, predicate) : predicate;
}
