// Cases for random.h. The published answers tie the generator down, and every other draw must then
// have the bits that the host gets.
#include "../family.h"

IMPEL_STRUCT(philox_input, (uint64_t, key), (uint64_t, low), (uint64_t, high));
IMPEL_MAP(philox_of, impel_random_bits, (philox_input, x),
          { return impel_philox(x.key, x.low, x.high); });

// The known answers for Philox4x32-10 that come with its authors' library, Random123.
static void published_answers(trial *t)
{
    const philox_input inputs[] = {{0, 0, 0},
                                   {UINT64_MAX, UINT64_MAX, UINT64_MAX},
                                   {0x299f31d0a4093822, 0x85a308d3243f6a88, 0x0370734413198a2e}};
    const impel_random_bits right[] = {{{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
                                       {{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
                                       {{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}}};
    const array *in = given(t, IMPEL_TYPE(philox_input), inputs, COUNT_OF(inputs));
    const array *out = wanted(t, IMPEL_TYPE(impel_random_bits), right, COUNT_OF(right));
    while (trial_next(t))
        t->status = impel_transform(&t->policy, in->range, out->range, philox_of);
}

enum {
    DRAWS = 5000
};

// Past 2^32, so that both halves of the index count.
static const uint64_t first_index = UINT32_MAX - 100;

static void copy_draws(trial *t, impel_range all, const array *out)
{
    while (trial_next(t))
        t->status = impel_copy(&t->policy, impel_slice(all, first_index, DRAWS), out->range);
}

static void integers(trial *t)
{
    const impel_type *const types[] = {IMPEL_TYPE(uint64_t), IMPEL_TYPE(int32_t),
                                       IMPEL_TYPE(uint8_t)};
    const uint64_t seed = draw(&t->shape);
    array *out = output(t, types[t->round], DRAWS);
    for (uint64_t i = 0; i < DRAWS; i++)
        append_integer(out, impel_random_u64(seed, first_index + i));
    copy_draws(t, impel_range_random(out->type, seed, INT64_MAX), out);
}

static void floats(trial *t, bool is_normal)
{
    if (!trial_use(t, t->round == 0 ? "f32" : "f64"))
        return;
    const uint64_t seed = draw(&t->shape);
    array *out = output(t, t->element->type, DRAWS);
    for (uint64_t i = 0; i < DRAWS; i++) {
        const double value =
            t->round == 0
                ? (is_normal ? impel_normal_f32 : impel_random_f32)(seed, first_index + i)
                : (is_normal ? impel_normal_f64 : impel_random_f64)(seed, first_index + i);
        store_float(out->type, value, expected_at(out, i));
    }
    copy_draws(t, (is_normal ? impel_range_normal : impel_range_random)(out->type, seed, INT64_MAX),
               out);
}

static void uniform(trial *t)
{
    floats(t, false);
}

static void normal(trial *t)
{
    if (impel_device_describe(NULL)->features & IMPEL_FEATURE_IEEE)
        floats(t, true);
    else
        trial_skip(t, "the device lacks the feature ieee");
}

IMPEL_MAP(dice, uint32_t, (uint64_t, i), IMPEL_CAPTURE(uint64_t, seed),
          { return impel_random_below(seed, i, 6) + impel_random_u32(seed + 1, i) / 8 * 8; });

static void in_operators(trial *t)
{
    const uint64_t seed = draw(&t->shape);
    array *out = declare(t, IMPEL_TYPE(uint32_t), DRAWS, USAGE_WRITTEN);
    for (uint64_t i = 0; i < DRAWS; i++)
        append_integer(out, impel_random_below(seed, i, 6) + impel_random_u32(seed + 1, i) / 8 * 8);
    while (trial_next(t))
        t->status = impel_tabulate(&t->policy, out->range, dice(seed));
}

static const example examples[] = {
    {"transform/random/published_answers", .describe = published_answers},
    {"copy/random/integers", .describe = integers, .rounds = 3},
    {"copy/random/uniform", .describe = uniform, .rounds = 2},
    {"copy/random/normal", .describe = normal, .rounds = 2},
    {"tabulate/random/in_operators", .describe = in_operators},
    {0},
};

const family random_family = {NULL, examples};
