// Casts and built-in operators. A long double holds every number of every type.
#include "serial.h"

#include <math.h>
#include <string.h>

static bool is_float(const impel_type *type)
{
    return type->kind == IMPEL_KIND_F32 || type->kind == IMPEL_KIND_F64;
}

static bool is_signed(const impel_type *type)
{
    return type->kind == IMPEL_KIND_I8 || type->kind == IMPEL_KIND_I16 ||
           type->kind == IMPEL_KIND_I32 || type->kind == IMPEL_KIND_I64;
}

// An integer in two's complement.
static uint64_t bits_of(const impel_type *type, const void *number)
{
    uint64_t bits = 0;
    memcpy(&bits, number, type->size);
    if (type->kind == IMPEL_KIND_BOOL)
        return bits != 0;
    const uint64_t sign = (uint64_t)is_signed(type) << (8 * type->size - 1);
    return (bits ^ sign) - sign;
}

static long double value_of(const impel_type *type, const void *number)
{
    if (is_float(type))
        return type->size == sizeof(float) ? *(const float *)number : *(const double *)number;
    const uint64_t bits = bits_of(type, number);
    return is_signed(type) ? (long double)(int64_t)bits : (long double)bits;
}

static void store_bits(const impel_type *type, uint64_t bits, void *result)
{
    bits = type->kind == IMPEL_KIND_BOOL ? bits != 0 : bits;
    memcpy(result, &bits, type->size);
}

static void store_float(const impel_type *type, long double number, void *result)
{
    if (type->size == sizeof(float))
        *(float *)result = (float)number;
    else
        *(double *)result = (double)number;
}

static uint64_t saturated(long double number, const impel_type *to)
{
    const uint64_t highest = UINT64_MAX >> (64 - 8 * to->size + is_signed(to));
    const int64_t lowest = is_signed(to) ? (int64_t)~highest : 0;
    if (isnan(number))
        return 0;
    if (number <= lowest)
        return (uint64_t)lowest;
    if (number >= highest)
        return highest;
    return number < 0 ? (uint64_t)(int64_t)number : (uint64_t)number;
}

void number_cast(const impel_type *from, const void *number, const impel_type *to, void *result)
{
    if (is_float(to))
        store_float(to, value_of(from, number), result);
    else if (!is_float(from))
        store_bits(to, bits_of(from, number), result);
    else if (to->kind == IMPEL_KIND_BOOL)
        store_bits(to, value_of(from, number) != 0, result);
    else
        store_bits(to, saturated(value_of(from, number), to), result);
}

// NaNs equal each other, and follow every number.
static bool less(const impel_type *type, const void *a, const void *b)
{
    if (!is_float(type)) {
        const uint64_t flip = (uint64_t)is_signed(type) << 63;
        return (bits_of(type, a) ^ flip) < (bits_of(type, b) ^ flip);
    }
    const long double x = value_of(type, a);
    const long double y = value_of(type, b);
    return !isnan(x) && (isnan(y) || x < y);
}

// A double is wide enough that rounding to it, and then to float, is the same as rounding once.
static double float_arithmetic(impel_builtin builtin, double a, double b)
{
    switch (builtin) {
    case IMPEL_BUILTIN_NEGATE:
        return -a;
    case IMPEL_BUILTIN_PLUS:
        return a + b;
    case IMPEL_BUILTIN_MINUS:
        return a - b;
    case IMPEL_BUILTIN_MULTIPLIES:
        return a * b;
    default:
        return a / b;
    }
}

static uint64_t integer_arithmetic(impel_builtin builtin, bool has_sign, uint64_t a, uint64_t b)
{
    switch (builtin) {
    case IMPEL_BUILTIN_NEGATE:
        return 0 - a;
    case IMPEL_BUILTIN_PLUS:
        return a + b;
    case IMPEL_BUILTIN_MINUS:
        return a - b;
    case IMPEL_BUILTIN_MULTIPLIES:
        return a * b;
    case IMPEL_BUILTIN_BIT_AND:
        return a & b;
    case IMPEL_BUILTIN_BIT_OR:
        return a | b;
    case IMPEL_BUILTIN_BIT_XOR:
        return a ^ b;
    default:
        if (b == 0)
            return 0;
        if (!has_sign)
            return a / b;
        return b == UINT64_MAX ? 0 - a : (uint64_t)((int64_t)a / (int64_t)b);
    }
}

void number_builtin(impel_builtin builtin, const impel_type *type, const void *a, const void *b,
                    void *result)
{
    bool *const truth = result;
    if (builtin == IMPEL_BUILTIN_LOGICAL_NOT)
        *truth = value_of(type, a) == 0;
    else if (builtin == IMPEL_BUILTIN_LESS)
        *truth = less(type, a, b);
    else if (builtin == IMPEL_BUILTIN_GREATER)
        *truth = less(type, b, a);
    else if (builtin == IMPEL_BUILTIN_EQUAL || builtin == IMPEL_BUILTIN_NOT_EQUAL)
        *truth = (less(type, a, b) || less(type, b, a)) == (builtin == IMPEL_BUILTIN_NOT_EQUAL);
    else if (builtin == IMPEL_BUILTIN_MIN)
        memcpy(result, less(type, b, a) ? b : a, type->size);
    else if (builtin == IMPEL_BUILTIN_MAX)
        memcpy(result, less(type, a, b) ? b : a, type->size);
    else if (is_float(type))
        store_float(type,
                    float_arithmetic(builtin, (double)value_of(type, a), (double)value_of(type, b)),
                    result);
    else
        store_bits(type,
                   integer_arithmetic(builtin, is_signed(type), bits_of(type, a), bits_of(type, b)),
                   result);
}
