// Casts to and from the floats of 16 bits, and their totals. Every other algorithm meets them as
// the elements f16 and bf16.
#include "../family.h"

#include <math.h>

enum {
    HALVES = 1 << 16
};

static const impel_type *half_for(const trial *t)
{
    return t->round % 2 == 0 ? IMPEL_TYPE(impel_f16) : IMPEL_TYPE(impel_bf16);
}

static double half_numbered(const impel_type *half, uint64_t number)
{
    return load_float(half, &(uint16_t){(uint16_t)number});
}

// Devices differ in which NaN a conversion gives, and only those with the feature `ieee` keep
// subnormal floats.
static bool is_portable(double value)
{
    return !isnan(value) && (value == 0 || fabs(value) >= 0x1p-126 ||
                             impel_device_describe(NULL)->features & IMPEL_FEATURE_IEEE);
}

static void cast_all(trial *t, const array *in, const impel_type *type)
{
    array *out = output(t, type, in->count);
    for (uint64_t i = 0; i < in->count; i++)
        store_float(type, load_float(in->type, at(in, i)), expected_at(out, i));
    while (trial_next(t))
        t->status = impel_copy(&t->policy, impel_range_cast(type, in->range), out->range);
}

static array *every_half(trial *t)
{
    array *in = input(t, half_for(t), HALVES);
    for (uint64_t i = 0; i < HALVES; i++)
        *(uint16_t *)at(in, i) = is_portable(half_numbered(in->type, i)) ? (uint16_t)i : 0;
    return in;
}

static void widening(trial *t)
{
    cast_all(t, every_half(t), IMPEL_TYPE(float));
}

static void between_halves(trial *t)
{
    const array *in = every_half(t);
    cast_all(t, in, t->round == 0 ? IMPEL_TYPE(impel_bf16) : IMPEL_TYPE(impel_f16));
}

// Half-way between each two neighbouring halves, and just to either side of that.
static void rounding(trial *t)
{
    const bool is_double = t->round >= 2;
    if (is_double && !trial_use(t, "f64"))
        return;
    const impel_type *half = half_for(t);
    array *in = input(t, is_double ? IMPEL_TYPE(double) : IMPEL_TYPE(float), UINT64_C(3) * HALVES);
    for (uint64_t i = 0; i < in->count; i++) {
        const double low = half_numbered(half, i / 3);
        const double high = half_numbered(half, i / 3 + 1);
        const double step = isinf(high) ? low - half_numbered(half, i / 3 - 1) : high - low;
        const double middle = low + step / 2;
        const double toward = (const double[]){0, middle, 2 * middle}[i % 3];
        const double value =
            is_double ? nextafter(middle, toward) : nextafterf((float)middle, (float)toward);
        store_float(in->type, is_portable(value) ? value : isinf(low) ? low : 0, at(in, i));
    }
    cast_all(t, in, half);
}

// Going by way of a float would round these twice.
static void from_integers(trial *t)
{
    const int64_t wide[] = {0x1010000000000001,
                            -0x1010000000000001,
                            0x1010000000000000,
                            0x102fffffffffffff,
                            0x1010001,
                            INT64_MIN,
                            -3,
                            0};
    const uint16_t right[] = {0x5d81, 0xdd81, 0x5d80, 0x5d81, 0x4b81, 0xdf00, 0xc040, 0};
    const array *in = given(t, IMPEL_TYPE(int64_t), wide, COUNT_OF(wide));
    const array *out = wanted(t, IMPEL_TYPE(impel_bf16), right, COUNT_OF(right));
    while (trial_next(t))
        t->status = impel_copy(&t->policy, impel_cast(impel_bf16, in->range), out->range);
}

static void to_integers(trial *t)
{
    // 1.5, -2.5, 300, minus infinity and a NaN.
    const uint16_t halves[] = {0x3e00, 0xc100, 0x5cb0, 0xfc00, 0x7e01};
    const int8_t right[] = {1, -2, 127, -128, 0};
    const array *in = given(t, IMPEL_TYPE(impel_f16), halves, COUNT_OF(halves));
    const array *out = wanted(t, IMPEL_TYPE(int8_t), right, COUNT_OF(right));
    while (trial_next(t))
        t->status = impel_copy(&t->policy, impel_cast(int8_t, in->range), out->range);
}

// A sum that was kept as a half would stop growing at 256 or 2,048.
static void sums_in_float(trial *t)
{
    const impel_type *half = half_for(t);
    array *ones = input(t, half, 20001);
    for (uint64_t i = 0; i < ones->count; i++)
        store_float(half, 1, at(ones, i));
    array *sum = result(t, t->round < 2 ? IMPEL_TYPE(float) : half);
    store_float(sum->type, (double)ones->count, expected_at(sum, 0));
    while (trial_next(t))
        t->status = impel_reduce(&t->policy, ones->range, impel_value(0), IMPEL_PLUS, sum->range);
}

static const example examples[] = {
    {"copy/halves/widening", .describe = widening, .rounds = 2},
    {"copy/halves/between_halves", .describe = between_halves, .rounds = 2},
    {"copy/halves/rounding", .describe = rounding, .rounds = 4},
    {"copy/halves/from_integers", .describe = from_integers},
    {"copy/halves/to_integers", .describe = to_integers},
    {"reduce/halves/sums_in_float", .describe = sums_in_float, .rounds = 4},
    {0},
};

const family halves_family = {NULL, examples};
