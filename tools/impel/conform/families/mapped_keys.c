// Cases for small elements that are sorted by a key which is worked out from each. The inputs are
// too long for one group or cluster, so that a GPU sorts the elements with no array of keys beside
// them.
#include "../family.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

IMPEL_STRUCT(scored, (uint32_t, id), (float, score), (uint32_t, tag));
IMPEL_MAP(score_of, float, (scored, x), { return x.score; });
IMPEL_MAP(remainder_of, uint8_t, (uint32_t, x), IMPEL_CAPTURE(uint32_t, divisor),
          { return (uint8_t)(x % divisor); });

enum {
    DIVISOR = 199
};

// A NaN counts as higher than any number.
static bool scores_higher(const void *a, const void *b)
{
    const float x = ((const scored *)a)->score;
    const float y = ((const scored *)b)->score;
    return x > y || (isnan(x) && !isnan(y));
}

static bool leaves_less(const void *a, const void *b)
{
    return *(const uint32_t *)a % DIVISOR < *(const uint32_t *)b % DIVISOR;
}

static array *long_input(trial *t, const impel_type *type)
{
    return input(t, type, impel_device_describe(NULL)->kind < IMPEL_DEVICE_CPU ? 2200003 : t->size);
}

// In place in the first round, and then to another array.
static void check_sort(trial *t, array *in, relation less)
{
    array *out = t->round == 0 ? updated(in) : output(t, in->type, in->count);
    uint64_t *order = serial_order(&less, in->before, in->type->size, in->count);
    for (uint64_t i = 0; i < in->count; i++)
        append(out, at(in, order[i]));
    free(order);
    while (trial_next(t)) {
        t->status = out == in ? impel_sort(&t->policy, in->range, less.op)
                              : impel_sort_copy(&t->policy, in->range, out->range, less.op);
    }
}

static void by_float_field(trial *t)
{
    const float odd_scores[] = {NAN, -NAN, 0.0F, -0.0F, INFINITY, -INFINITY};
    array *in = long_input(t, IMPEL_TYPE(scored));
    for (uint64_t i = 0; i < in->count; i++) {
        const uint64_t bits = draw(&t->data);
        const float score = bits % 100 < COUNT_OF(odd_scores) ? odd_scores[bits % 100]
                                                              : (float)(int16_t)(bits >> 16) / 7;
        memcpy(at(in, i), &(scored){(uint32_t)i, score, (uint32_t)(bits >> 32)}, sizeof(scored));
    }
    check_sort(t, in, (relation){impel_by(score_of, IMPEL_GREATER), .serial = scores_higher});
}

// One pass, so the elements end in the spare copy and must be brought back.
static void by_remainder(trial *t)
{
    array *in = long_input(t, IMPEL_TYPE(uint32_t));
    for (uint64_t i = 0; i < in->count; i++)
        store_integer(in->type, (uint32_t)draw(&t->data), at(in, i));
    check_sort(t, in,
               (relation){impel_by(remainder_of(DIVISOR), IMPEL_LESS), .serial = leaves_less});
}

static const example examples[] = {
    {"sort/mapped/float_field", .describe = by_float_field, .rounds = 2, .high_level = true},
    {"sort/mapped/remainder", .describe = by_remainder, .rounds = 2, .high_level = true},
    {0},
};

const family mapped_keys_family = {NULL, examples};
