// Elements of every number type, and a vector of floats, mostly under the built-in operators.
#include "element.h"

#include <string.h>

// Values too large for a sort to carry along with its keys.
IMPEL_STRUCT(parcel, (uint64_t, words, 5));

// One predicate for a number type, as an operator and for the reference.
#define NUMBER_PREDICATE(T, test)                                                               \
    IMPEL_PREDICATE(is_chosen_##T, (T, x), IMPEL_CAPTURE(uint32_t, variant), { return test; }); \
    static bool holds_##T(const void *at, uint32_t variant)                                     \
    {                                                                                           \
        const T x = *(const T *)at;                                                             \
        return test;                                                                            \
    }

// clang-format off
NUMBER_PREDICATE(int8_t, ((uint8_t)x >> variant & 1) != 0)
NUMBER_PREDICATE(uint8_t, (x >> variant & 1) != 0)
NUMBER_PREDICATE(int16_t, ((uint16_t)x >> variant & 1) != 0)
NUMBER_PREDICATE(uint16_t, (x >> variant & 1) != 0)
NUMBER_PREDICATE(int32_t, ((uint32_t)x >> variant & 1) != 0)
NUMBER_PREDICATE(uint32_t, (x >> variant & 1) != 0)
NUMBER_PREDICATE(int64_t, ((uint64_t)x >> variant & 1) != 0)
NUMBER_PREDICATE(uint64_t, (x >> variant & 1) != 0)
NUMBER_PREDICATE(float, x < 2.0F * (float)variant - 0.5F)
NUMBER_PREDICATE(double, x < 2.0 * (double)variant - 0.5)
NUMBER_PREDICATE(impel_f16, impel_f16_to_f32(x) < 2.0F * (float)variant - 0.5F)
NUMBER_PREDICATE(impel_bf16, impel_bf16_to_f32(x) < 2.0F * (float)variant - 0.5F)
// clang-format on

// One key in 16 is an end of the signed or unsigned range, as a kernel's padding would be.
void make_integer(const impel_type *type, uint64_t key, uint64_t noise, void *out)
{
    (void)noise;
    const uint64_t sign = UINT64_C(1) << (8 * type->size - 1);
    const uint64_t ends[] = {0, UINT64_MAX, sign, sign - 1};
    store_integer(type, key >> 60 == 15 ? ends[key % COUNT_OF(ends)] : key, out);
}

// One key in 8 is a zero, an infinity or a NaN, of either sign.
static void make_float(const impel_type *type, uint64_t key, uint64_t noise, void *out)
{
    const uint64_t sign = UINT64_C(1) << (8 * type->size - 1);
    const uint64_t fraction = (UINT64_C(1) << fraction_bits(type)) - 1;
    const uint64_t infinity = (sign - 1) & ~fraction;
    const uint64_t nan = infinity | (noise & (sign | fraction)) | 1;
    const uint64_t specials[] = {noise & sign, nan, infinity, sign | infinity};
    const uint64_t bits = scramble(key) % 8 == 0 ? specials[key % COUNT_OF(specials)] : key;
    memcpy(out, &bits, type->size);
}

static bool less_in_bits_5_to_19(const void *a, const void *b)
{
    return (*(const uint32_t *)a & 0x7ffe0U) < (*(const uint32_t *)b & 0x7ffe0U);
}

static impel_status order_by_low_bits(operators *ops)
{
    ops->less = (relation){impel_by_bits(5, 19, IMPEL_LESS), .serial = less_in_bits_5_to_19};
    return IMPEL_OK;
}

static bool greater_in_bits_27_to_64(const void *a, const void *b)
{
    return *(const uint64_t *)a >> 27 > *(const uint64_t *)b >> 27;
}

static impel_status order_by_high_bits(operators *ops)
{
    ops->less =
        (relation){impel_by_bits(27, 64, IMPEL_GREATER), .serial = greater_in_bits_27_to_64};
    return IMPEL_OK;
}

IMPEL_STRUCT(vector, (float, x), (float, y));
IMPEL_COMBINE(added, vector, {
    vector sum = {a.x + b.x, a.y + b.y};
    return sum;
});
IMPEL_PREDICATE(is_chosen_vector, (vector, v), IMPEL_CAPTURE(uint32_t, variant),
                { return (variant == 0 ? v.x : v.y) < -0.5F; });

static bool holds_vector(const void *at, uint32_t variant)
{
    const vector *v = at;
    return (variant == 0 ? v->x : v->y) < -0.5F;
}

static void make_vector(const impel_type *type, uint64_t key, uint64_t noise, void *out)
{
    (void)type;
    vector *made = out;
    make_float(IMPEL_TYPE(float), key, noise, &made->x);
    make_float(IMPEL_TYPE(float), scramble(key + 1), noise, &made->y);
}

// A backend cannot tell that this operator rounds, so only the policy can fix its order.
static impel_status add_by_hand(operators *ops)
{
    ops->combine.op = added;
    return IMPEL_OK;
}

#define NUMBER(T, Payload, Index, maker)                                               \
    .type = IMPEL_TYPE(T), .payload = IMPEL_TYPE(Payload), .index = IMPEL_TYPE(Index), \
    .make = (maker), .predicate = is_chosen_##T, .holds = holds_##T

const element number_elements[] = {
    {"u32", NUMBER(uint32_t, uint32_t, uint32_t, make_integer)},
    {"i8", NUMBER(int8_t, uint64_t, int32_t, make_integer), .binary = IMPEL_BUILTIN_BIT_OR,
     .combine = IMPEL_BUILTIN_MAX},
    {"u8", NUMBER(uint8_t, uint16_t, uint64_t, make_integer), .binary = IMPEL_BUILTIN_DIVIDES,
     .less = IMPEL_BUILTIN_GREATER},
    {"i16", NUMBER(int16_t, uint8_t, int64_t, make_integer), .binary = IMPEL_BUILTIN_MULTIPLIES,
     .combine = IMPEL_BUILTIN_MIN, .less = IMPEL_BUILTIN_GREATER},
    {"u16", NUMBER(uint16_t, uint32_t, uint32_t, make_integer), .binary = IMPEL_BUILTIN_BIT_AND,
     .combine = IMPEL_BUILTIN_BIT_XOR},
    {"i32", NUMBER(int32_t, parcel, int32_t, make_integer), .binary = IMPEL_BUILTIN_DIVIDES,
     .less = IMPEL_BUILTIN_GREATER},
    {"i64", NUMBER(int64_t, uint64_t, int64_t, make_integer)},
    {"u64", NUMBER(uint64_t, uint32_t, uint64_t, make_integer), .binary = IMPEL_BUILTIN_MULTIPLIES},
    {"f32", NUMBER(float, uint32_t, uint64_t, make_float)},
    {"f64", NUMBER(double, uint32_t, int32_t, make_float), .binary = IMPEL_BUILTIN_MULTIPLIES,
     .less = IMPEL_BUILTIN_GREATER},
    {"f16", NUMBER(impel_f16, uint32_t, uint32_t, make_float)},
    {"bf16", NUMBER(impel_bf16, impel_f16, int64_t, make_float), .binary = IMPEL_BUILTIN_MULTIPLIES,
     .less = IMPEL_BUILTIN_GREATER},
    {"bf16_max", NUMBER(impel_bf16, uint32_t, uint32_t, make_float), .map = IMPEL_BUILTIN_IDENTITY,
     .binary = IMPEL_BUILTIN_MIN, .combine = IMPEL_BUILTIN_MAX},
    {"vector", NUMBER(vector, uint32_t, uint32_t, make_vector), .customize = add_by_hand},
    {"f32_min", NUMBER(float, uint32_t, uint32_t, make_float), .map = IMPEL_BUILTIN_IDENTITY,
     .binary = IMPEL_BUILTIN_MAX, .combine = IMPEL_BUILTIN_MIN, .less = IMPEL_BUILTIN_GREATER},
    {"u32_bits", NUMBER(uint32_t, uint32_t, uint32_t, make_integer),
     .customize = order_by_low_bits},
    {"u64_bits", NUMBER(uint64_t, uint16_t, uint64_t, make_integer),
     .customize = order_by_high_bits},
    {0},
};
