// Works on values through their type's description, so that one reference serves every type.
#include "value.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a narrow integer is a wide one's start");

bool is_number(const impel_type *type)
{
    return type->kind < IMPEL_KIND_STRUCT || is_half(type);
}

bool is_float(const impel_type *type)
{
    return type->kind == IMPEL_KIND_F32 || type->kind == IMPEL_KIND_F64 || is_half(type);
}

bool is_half(const impel_type *type)
{
    return type->kind == IMPEL_KIND_STRUCT && type->size == sizeof(uint16_t) &&
           (strcmp(type->name, "impel_f16") == 0 || strcmp(type->name, "impel_bf16") == 0);
}

uint32_t fraction_bits(const impel_type *float_type)
{
    if (is_half(float_type))
        return strcmp(float_type->name, "impel_f16") == 0 ? 10 : 7;
    return float_type->size == sizeof(float) ? 23 : 52;
}

bool is_signed(const impel_type *type)
{
    return type->kind == IMPEL_KIND_I8 || type->kind == IMPEL_KIND_I16 ||
           type->kind == IMPEL_KIND_I32 || type->kind == IMPEL_KIND_I64;
}

bool has_array_field(const impel_type *type)
{
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (type->fields[i].length > 0 || has_array_field(type->fields[i].type))
            return true;
    }
    return false;
}

// A field of a packed struct may lie at any address.
#define LOAD(T, at) (*(T *)memcpy(&(T){0}, at, sizeof(T)))

static uint64_t load_bits(const impel_type *type, const void *at)
{
    switch (type->size) {
    case 1:
        return LOAD(uint8_t, at);
    case 2:
        return LOAD(uint16_t, at);
    case 4:
        return LOAD(uint32_t, at);
    default:
        return LOAD(uint64_t, at);
    }
}

uint64_t load_integer(const impel_type *type, const void *at)
{
    const uint64_t sign = is_signed(type) ? UINT64_C(1) << (8 * type->size - 1) : 0;
    return (load_bits(type, at) ^ sign) - sign;
}

void store_integer(const impel_type *type, uint64_t value, void *at)
{
    if (is_float(type))
        store_float(type, (double)(int64_t)value, at);
    else
        memcpy(at, &value, type->size);
}

// The halves are worked out from their definition, and not with the library's conversions.
typedef struct half_format {
    int32_t fraction;
    int32_t least_exponent; // of the last place of a subnormal
    uint32_t infinity;
} half_format;

static half_format format_of(const impel_type *half)
{
    const int32_t fraction = (int32_t)fraction_bits(half);
    return (half_format){fraction, 2 - (1 << (14 - fraction)) - fraction,
                         0x8000U - (1U << fraction)};
}

static double half_value(half_format format, uint32_t bits)
{
    const uint32_t size = bits & 0x7fff;
    const uint32_t exponent = size >> format.fraction;
    const uint32_t steps = exponent > 0 ? exponent - 1 : 0;
    const double finite =
        ldexp(size - (steps << format.fraction), format.least_exponent + (int32_t)steps);
    const double other = size == format.infinity ? INFINITY : NAN;
    return copysign(size < format.infinity ? finite : other, bits == size ? 1 : -1);
}

static uint16_t half_nearest(half_format format, double value)
{
    const uint32_t sign = signbit(value) ? 0x8000 : 0;
    if (!isfinite(value))
        return (uint16_t)(sign | format.infinity | (isnan(value) ? format.infinity >> 1 : 0));
    const int32_t leading = value == 0 ? format.least_exponent : ilogb(value);
    const int32_t steps = (int32_t)fmax(leading - format.fraction - format.least_exponent, 0);
    const double size = nearbyint(ldexp(fabs(value), -format.least_exponent - steps)) +
                        ldexp(steps, format.fraction);
    return (uint16_t)(sign | (uint32_t)fmin(size, format.infinity));
}

double load_float(const impel_type *type, const void *at)
{
    if (is_half(type))
        return half_value(format_of(type), LOAD(uint16_t, at));
    return type->kind == IMPEL_KIND_F32 ? LOAD(float, at) : LOAD(double, at);
}

void store_float(const impel_type *type, double value, void *at)
{
    if (is_half(type))
        memcpy(at, &(uint16_t){half_nearest(format_of(type), value)}, type->size);
    else if (type->kind == IMPEL_KIND_F32)
        memcpy(at, &(float){(float)value}, type->size);
    else
        memcpy(at, &value, type->size);
}

// Visits a struct's fields, and each element of those that are arrays.
typedef struct member {
    const impel_type *type;
    uint32_t offset;
    uint32_t field;
    uint32_t position;
} member;

static bool next_member(const impel_type *owner, member *at)
{
    if (at->field == owner->field_count)
        return false;
    const impel_field *field = &owner->fields[at->field];
    at->type = field->type;
    at->offset = field->offset + at->position * field->type->size;
    if (++at->position >= field->length) {
        at->field++;
        at->position = 0;
    }
    return true;
}

static const void *inside(const void *owner, const member *at)
{
    return (const uint8_t *)owner + at->offset;
}

uint64_t number_rank(const impel_type *type, const void *at)
{
    const uint64_t sign = UINT64_C(1) << (8 * type->size - 1);
    const uint64_t bits = load_bits(type, at);
    if (!is_float(type))
        return is_signed(type) ? bits ^ sign : bits;
    if ((bits & (sign - 1)) > sign - (UINT64_C(1) << fraction_bits(type)))
        return UINT64_MAX; // a NaN
    return bits < sign ? sign + bits : sign - (bits - sign);
}

int value_compare(const impel_type *type, const void *a, const void *b)
{
    if (is_number(type)) {
        const uint64_t x = number_rank(type, a);
        const uint64_t y = number_rank(type, b);
        return (x > y) - (x < y);
    }
    int order = 0;
    for (member at = {0}; order == 0 && next_member(type, &at);)
        order = value_compare(at.type, inside(a, &at), inside(b, &at));
    return order;
}

bool value_identical(const impel_type *type, const void *a, const void *b)
{
    if (is_number(type))
        return memcmp(a, b, type->size) == 0;
    for (member at = {0}; next_member(type, &at);) {
        if (!value_identical(at.type, inside(a, &at), inside(b, &at)))
            return false;
    }
    return true;
}

uint64_t value_hash(const impel_type *type, const void *at)
{
    uint64_t hash = is_number(type) ? scramble(load_bits(type, at) + 1) : 0;
    for (member each = {0}; next_member(type, &each);)
        hash = scramble(hash + value_hash(each.type, inside(at, &each)));
    return hash;
}

// A double is wide enough that rounding its result again gives the correctly rounded float.
static double apply_to_floats(impel_builtin builtin, double a, double b)
{
    switch (builtin) {
    case IMPEL_BUILTIN_NEGATE:
        return -a;
    case IMPEL_BUILTIN_MINUS:
        return a - b;
    case IMPEL_BUILTIN_MULTIPLIES:
        return a * b;
    default:
        return a + b;
    }
}

static uint64_t divide(bool with_sign, uint64_t a, uint64_t b)
{
    if (b == 0)
        return 0;
    if (!with_sign)
        return a / b;
    return b == UINT64_MAX ? 0 - a : (uint64_t)((int64_t)a / (int64_t)b);
}

static uint64_t apply_to_integers(impel_builtin builtin, bool with_sign, uint64_t a, uint64_t b)
{
    switch (builtin) {
    case IMPEL_BUILTIN_NEGATE:
        return 0 - a;
    case IMPEL_BUILTIN_MINUS:
        return a - b;
    case IMPEL_BUILTIN_MULTIPLIES:
        return a * b;
    case IMPEL_BUILTIN_DIVIDES:
        return divide(with_sign, a, b);
    case IMPEL_BUILTIN_BIT_AND:
        return a & b;
    case IMPEL_BUILTIN_BIT_OR:
        return a | b;
    case IMPEL_BUILTIN_BIT_XOR:
        return a ^ b;
    default:
        return a + b;
    }
}

void value_apply(const impel_type *type, impel_builtin builtin, const void *a, const void *b,
                 void *result)
{
    if (!is_number(type)) {
        for (member at = {0}; next_member(type, &at);) {
            value_apply(at.type, builtin, inside(a, &at), inside(b, &at),
                        (uint8_t *)result + at.offset);
        }
    } else if (builtin == IMPEL_BUILTIN_IDENTITY) {
        memmove(result, a, type->size);
    } else if (builtin == IMPEL_BUILTIN_MIN) {
        memmove(result, value_compare(type, b, a) < 0 ? b : a, type->size);
    } else if (builtin == IMPEL_BUILTIN_MAX) {
        memmove(result, value_compare(type, b, a) > 0 ? b : a, type->size);
    } else if (is_float(type)) {
        store_float(type, apply_to_floats(builtin, load_float(type, a), load_float(type, b)),
                    result);
    } else {
        const uint64_t x = load_integer(type, a);
        const uint64_t y = load_integer(type, b);
        store_integer(type, apply_to_integers(builtin, is_signed(type), x, y), result);
    }
}

static void extend(value_text *out, const char *more)
{
    strncat(out->text, more, sizeof out->text - 1 - strlen(out->text));
}

value_text value_format(const impel_type *type, const void *at)
{
    value_text out = {""};
    if (is_float(type)) {
        snprintf(out.text, sizeof out.text, "%.17g (0x%" PRIx64 ")", load_float(type, at),
                 load_bits(type, at));
    } else if (is_signed(type)) {
        snprintf(out.text, sizeof out.text, "%" PRId64, (int64_t)load_integer(type, at));
    } else if (is_number(type)) {
        snprintf(out.text, sizeof out.text, "%" PRIu64, load_integer(type, at));
    } else {
        for (member each = {0}; next_member(type, &each);) {
            extend(&out, each.offset == 0 ? "{" : ", ");
            const value_text part = value_format(each.type, inside(at, &each));
            extend(&out, part.text);
        }
        extend(&out, "}");
    }
    return out;
}
