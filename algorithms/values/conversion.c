// The rules for implicit conversion: nothing is lost, except from a double constant to float.
#include "algorithms/values/conversion.h"

#include <float.h>
#include <string.h>

_Static_assert(LDBL_MANT_DIG >= 64, "long double must hold every 64-bit integer");

typedef union number {
    int8_t i8;
    uint8_t u8;
    int16_t i16;
    uint16_t u16;
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    float f32;
    double f64;
} number;

// The bits of precision, not counting the sign.
static uint32_t digits(const impel_type *type)
{
    if (type->kind == IMPEL_KIND_BOOL)
        return 1;
    if (type_is_float(type))
        return type->kind == IMPEL_KIND_F32 ? FLT_MANT_DIG : DBL_MANT_DIG;
    return 8 * type->size - type_is_signed_integer(type);
}

uint64_t integer_maximum(const impel_type *type)
{
    return bits_below(digits(type));
}

long double constant_number(known constant)
{
    number value = {.u64 = 0};
    memcpy(&value, constant.constant, constant.type->size);
    switch (constant.type->kind) {
    case IMPEL_KIND_I8:
        return value.i8;
    case IMPEL_KIND_I16:
        return value.i16;
    case IMPEL_KIND_U16:
        return value.u16;
    case IMPEL_KIND_I32:
        return value.i32;
    case IMPEL_KIND_U32:
        return value.u32;
    case IMPEL_KIND_I64:
        return value.i64;
    case IMPEL_KIND_U64:
        return value.u64;
    case IMPEL_KIND_F32:
        return value.f32;
    case IMPEL_KIND_F64:
        return value.f64;
    default:
        return value.u8;
    }
}

// Two's complement.
static uint64_t integer_bits(long double value)
{
    return value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
}

void constant_convert(known from, const impel_type *to, void *converted)
{
    const long double value = constant_number(from);
    number result;
    if (to->kind == IMPEL_KIND_F32)
        result.f32 = (float)value;
    else if (to->kind == IMPEL_KIND_F64)
        result.f64 = (double)value;
    else if (to->size == sizeof(uint8_t))
        result.u8 = (uint8_t)integer_bits(value);
    else if (to->size == sizeof(uint16_t))
        result.u16 = (uint16_t)integer_bits(value);
    else if (to->size == sizeof(uint32_t))
        result.u32 = (uint32_t)integer_bits(value);
    else
        result.u64 = integer_bits(value);
    memcpy(converted, &result, to->size);
}

static bool every_number_fits(const impel_type *from, const impel_type *to)
{
    if (type_is_float(from) && !type_is_float(to))
        return false;
    if (type_is_signed_integer(from) && !type_is_signed_integer(to) && !type_is_float(to))
        return false;
    return digits(from) <= digits(to);
}

static bool constant_fits(known from, const impel_type *to)
{
    const long double value = constant_number(from);
    if (type_is_float(to) && type_is_float(from.type))
        return true;
    if (type_is_float(to))
        return value == (to->kind == IMPEL_KIND_F32 ? (long double)(float)value : (double)value);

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
           a->field_count == b->field_count && !type_has_array_field(a) && !type_has_array_field(b);
}

bool known_converts(known from, const impel_type *to)
{
    if (from.type == to)
        return true;
    if (type_is_number(from.type) && type_is_number(to))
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
