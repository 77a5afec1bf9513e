// An implicit conversion must not lose information. The one exception is that a double constant may
// be rounded to float.
#include "algorithms/values/conversion.h"

#include <float.h>
#include <impel/operator.h>
#include <string.h>

_Static_assert(LDBL_MANT_DIG >= 64, "long double must hold every 64-bit integer");

#define MEMBER(KIND, name, T, ...) T name;
#define READ(KIND, name, ...) \
    case IMPEL_KIND_##KIND:   \
        return value.name;
#define WRITE(KIND, name, T, ...)                                            \
    case IMPEL_KIND_##KIND:                                                  \
        result.name = type_is_float(to) ? (T)value : (T)integer_bits(value); \
        break;

typedef union number {
    NUMBER_TYPES(MEMBER, ~)
} number;

uint64_t integer_maximum(const impel_type *type)
{
    return bits_below(traits_of(type)->digits);
}

long double constant_number(known constant)
{
    number value = {.u64 = 0};
    memcpy(&value, constant.constant, constant.type->size);
    if (half_infinity(constant.type) == F16_INFINITY)
        return impel_f16_to_f32((impel_f16){value.u16});
    if (type_is_half(constant.type))
        return impel_bf16_to_f32((impel_bf16){value.u16});
    if (constant.type->kind == IMPEL_KIND_BOOL) // any byte but 0 is true
        return value.u8 != 0;
    switch (constant.type->kind) {
        NUMBER_TYPES(READ, ~)
    default:
        return 0;
    }
}

uint64_t integer_bits(long double value)
{
    return value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
}

// Rounds `value` to a half. It first rounds to odd, giving a float whose last bit is set unless it
// is exact. That float rounds to the same half as `value` would.
static uint16_t half_bits(long double value, const impel_type *half)
{
    const float nearest = (float)value;
    const bool is_too_large = value < 0 ? nearest < value : nearest > value;
    const float odd =
        impel__f32_of_bits((impel__bits_of_f32(nearest) - is_too_large) | (nearest != value));
    return half_infinity(half) == F16_INFINITY ? impel_f32_to_f16(odd).bits
                                               : impel_f32_to_bf16(odd).bits;
}

void constant_convert(known from, const impel_type *to, void *converted)
{
    const long double value = constant_number(from);
    number result = {.u64 = 0};
    switch (to->kind) {
        NUMBER_TYPES(WRITE, ~)
    default:
        result.u16 = half_bits(value, to);
    }
    memcpy(converted, &result, to->size);
}

static bool is_any_float(const impel_type *type)
{
    return infinite_bits(type) != 0;
}

static uint32_t digits_of(const impel_type *type)
{
    return type_is_half(type) ? (uint32_t)__builtin_ctz(half_infinity(type)) + 1
                              : traits_of(type)->digits;
}

// Neither kind of half fits in the other: impel_f16 has more digits, and impel_bf16 a wider range.
static bool every_number_fits(const impel_type *from, const impel_type *to)
{
    if (is_any_float(from) && (!is_any_float(to) || type_is_half(to)))
        return false;
    if (type_is_signed_integer(from) && !type_is_signed_integer(to) && !is_any_float(to))
        return false;
    return digits_of(from) <= digits_of(to);
}

// A constant is never rounded to a half implicitly, since comparisons with it would then give wrong
// answers.
static bool constant_fits(known from, const impel_type *to)
{
    const long double value = constant_number(from);
    if (type_is_float(to) && is_any_float(from.type))
        return true;
    if (is_any_float(to)) {
        number rounded;
        constant_convert(from, to, &rounded);
        return value != value || value == constant_number((known){to, &rounded});
    }

    const long double highest = integer_maximum(to);
    const long double lowest = type_is_signed_integer(to) ? -highest - 1 : 0;
    if (!(value >= lowest && value <= highest))
        return false;
    const long double magnitude = value < 0 ? -value : value;
    return magnitude == (uint64_t)magnitude;
}

bool type_has_array_field(const impel_type *type)
{
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (type->fields[i].length != 0)
            return true;
    }
    return false;
}

bool types_have_one_shape(const impel_type *a, const impel_type *b)
{
    return (a->kind == IMPEL_KIND_TUPLE || b->kind == IMPEL_KIND_TUPLE) &&
           a->field_count == b->field_count && !type_has_array_field(a) &&
           !type_has_array_field(b) && !type_is_half(a) && !type_is_half(b);
}

bool known_converts(known from, const impel_type *to)
{
    if (from.type == to)
        return true;
    if (type_is_number_or_half(from.type) && type_is_number_or_half(to))
        return every_number_fits(from.type, to) || (from.constant && constant_fits(from, to));
    if (!types_have_one_shape(from.type, to))
        return false;

    for (uint32_t i = 0; i < to->field_count; i++) {
        const impel_field *field = &from.type->fields[i];
        const void *part = from.constant ? (const char *)from.constant + field->offset : NULL;
        if (!known_converts((known){field->type, part}, to->fields[i].type))
            return false;
    }
    return true;
}

const impel_type *known_common_type(known a, known b)
{
    const bool a_converts = known_converts(a, b.type);
    const bool b_converts = known_converts(b, a.type);
    if (a_converts && b_converts && a.constant && b.constant)
        return known_converts((known){a.type, NULL}, b.type) ? b.type : a.type;
    if (a_converts && b_converts)
        return a.constant ? b.type : a.type;
    if (a_converts)
        return b.type;
    return b_converts ? a.type : NULL;
}
