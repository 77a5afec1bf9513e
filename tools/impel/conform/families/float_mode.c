// Calls from a thread that is in another floating-point mode than the default. Each must give the
// default mode's answer, and leave the thread as it found it.
#include "../family.h"
#include "../odd_mode.h"

typedef impel_status float_call(const impel_policy *policy, impel_range in, impel_range out);

static void call_in_each_mode(trial *t, float_call *call, const array *in, const array *out)
{
    if ((impel_device_describe(NULL)->features & IMPEL_FEATURE_IEEE) == 0) {
        trial_skip(t, "the device lacks ieee");
        return;
    }
    t->repeats = COUNT_OF(odd_modes);
    for (uint32_t i = 0; trial_next(t); i++) {
        odd_mode_set(odd_modes[i]);
        t->status = call(&t->policy, in->range, out->range);
        const bool is_kept = odd_mode_is_set(odd_modes[i]);
        fesetenv(FE_DFL_ENV);
        if (!is_kept)
            trial_fail(t, "the call changed the thread's floating-point mode");
    }
}

static impel_status sum(const impel_policy *policy, impel_range in, impel_range total)
{
    impel_policy reproducible = *policy;
    reproducible.reproducible = true;
    return impel_reduce(&reproducible, in, impel_value(0.0F), IMPEL_PLUS, total);
}

static void sum_of_subnormals(trial *t)
{
    const float total = 0x415590p-149F;
    const array *in = given(t, IMPEL_TYPE(float), (const float[]){1e-39F, 2e-39F, 3e-39F}, 3);
    call_in_each_mode(t, sum, in, wanted(t, IMPEL_TYPE(float), &total, 1));
}

// A compiler that folds the quotient in the thread's mode gets another factor.
IMPEL_MAP(third_of, float, (float, x), { return x * (1.0F / 3.0F); });

static impel_status take_thirds(const impel_policy *policy, impel_range in, impel_range out)
{
    return impel_transform(policy, in, out, third_of);
}

// Enough elements that a backend shares them among its threads.
static void products(trial *t)
{
    const bool is_slow = impel_device_describe(NULL)->kind == IMPEL_DEVICE_SOFTWARE;
    const array *in = input(t, IMPEL_TYPE(float), is_slow ? 20011 : 300007);
    array *out = output(t, IMPEL_TYPE(float), in->count);
    for (uint64_t i = 0; i < in->count; i++) {
        const float x = (float)(i + 1) * (i % 64 == 0 ? 0x1p-149F : -1.1F);
        const float third = x * (1.0F / 3.0F);
        *(float *)at(in, i) = x;
        append(out, &third);
    }
    call_in_each_mode(t, take_thirds, in, out);
}

static impel_status rank(const impel_policy *policy, impel_range in, impel_range indices)
{
    return impel_argsort(policy, in, indices, IMPEL_LESS);
}

static void order_of_subnormals(trial *t)
{
    const array *in = given(t, IMPEL_TYPE(float), (const float[]){2e-39F, 0, 1e-39F, -1e-39F}, 4);
    call_in_each_mode(t, rank, in,
                      wanted(t, IMPEL_TYPE(uint32_t), (const uint32_t[]){3, 1, 2, 0}, 4));
}

// The library itself converts these two doubles. The nearest float is above one, and below the
// other.
static impel_status replace_tenths(const impel_policy *policy, impel_range in, impel_range out)
{
    return impel_replace_copy(policy, in, out, impel_value(0.1), impel_value(0.7));
}

static void constants(trial *t)
{
    const array *in = given(t, IMPEL_TYPE(float), (const float[]){0.1F, 1}, 2);
    call_in_each_mode(t, replace_tenths, in,
                      wanted(t, IMPEL_TYPE(float), (const float[]){0.7F, 1}, 2));
}

static impel_status count_subnormals(const impel_policy *policy, impel_range in, impel_range counts)
{
    return impel_histogram_even(policy, in, counts, impel_value(0.0F), impel_value(0x4p-140F));
}

static void subnormal_bins(trial *t)
{
    const float samples[] = {0x1p-140F, 0x3p-140F, 0x2p-140F, 0x5p-140F};
    const array *in = given(t, IMPEL_TYPE(float), samples, COUNT_OF(samples));
    call_in_each_mode(t, count_subnormals, in,
                      wanted(t, IMPEL_TYPE(uint32_t), (const uint32_t[]){1, 2}, 2));
}

IMPEL_ACTION(add_in_fours, (uint32_t, i), IMPEL_READS(float, terms), IMPEL_WRITES(float, sums),
             { impel_atomic_add_f32(sums + i / 4, terms[i]); });

static impel_status add_atomically(const impel_policy *policy, impel_range terms, impel_range sums)
{
    IMPEL_TRY(impel_fill(policy, sums, impel_value(0x1p-140F)));
    return impel_for_each(policy, impel_counting(uint32_t, 0, terms.count),
                          add_in_fours(terms, sums));
}

// NVIDIA's instruction for this takes subnormal terms, totals and results as zero. Each four terms
// have the same exact sum in any order.
static void subnormal_atomics(trial *t)
{
    const float terms[][4] = {
        {0x1p-149F, 0x2p-149F, 0x4p-149F, -0x1p-149F},
        {0, -0.0F, 0, 0},
        {0x1.8p-126F, -0x1p-126F, 0, 0},
        {0x1p-149F, 1, 0, 2},
    };
    const float sums[] = {0x206p-149F, 0x1p-140F, 0x2001p-140F, 3};
    const array *in = uncounted(given(t, IMPEL_TYPE(float), terms, 4 * COUNT_OF(terms)));
    call_in_each_mode(t, add_atomically, in, wanted(t, IMPEL_TYPE(float), sums, COUNT_OF(sums)));
}

static impel_status sum_into_bins(const impel_policy *policy, impel_range terms, impel_range sums)
{
    return impel_reduce_by_index(policy, impel_counting(uint32_t, 0, terms.count), terms, sums,
                                 impel_value(-0.0F), IMPEL_PLUS);
}

// A GPU uses atomics for this many bins. The bins past the terms keep the sign of the initial zero.
static void subnormals_in_many_bins(trial *t)
{
    const array *in = input(t, IMPEL_TYPE(float), 9000);
    array *sums = output(t, IMPEL_TYPE(float), in->count + 1000);
    for (uint64_t i = 0; i < sums->count; i++) {
        const float term = i < in->count ? (float)i * 0x1p-149F : -0.0F;
        if (i < in->count)
            *(float *)at(in, i) = term;
        append(sums, &term);
    }
    call_in_each_mode(t, sum_into_bins, in, sums);
}

static const example examples[] = {
    {"reduce/float_mode/subnormals", .describe = sum_of_subnormals},
    {"transform/float_mode/products", .describe = products},
    {"argsort/float_mode/subnormals", .describe = order_of_subnormals},
    {"replace_copy/float_mode/constants", .describe = constants},
    {"histogram_even/float_mode/subnormals", .describe = subnormal_bins},
    {"for_each/float_mode/subnormal_atomics", .describe = subnormal_atomics},
    {"reduce_by_index/float_mode/subnormals", .describe = subnormals_in_many_bins,
     .high_level = true},
    {0},
};

const family float_mode_family = {NULL, examples};
