// The rules for implicit conversion: which types, and which constants, convert without impel_cast.
#ifndef ALGORITHMS_VALUES_CONVERSION_H
#define ALGORITHMS_VALUES_CONVERSION_H

#include "base/arithmetic.h"
#include "base/type.h"

// What is known about a value before the call runs.
typedef struct known {
    const impel_type *type;
    const void *constant; // or NULL
} known;

bool known_converts(known from, const impel_type *to);

// Converts the constant number `from` to type `to`, and stores it in `*converted`. known_converts
// must accept the conversion.
void constant_convert(known from, const impel_type *to, void *converted);

// The value of a constant number. A long double holds every number type exactly.
long double constant_number(known constant);

// A whole number in two's complement.
uint64_t integer_bits(long double value);

// Whichever of the two types can hold both values, or NULL if neither can. If both can and only one
// value is a constant, the other value's type is chosen.
const impel_type *known_common_type(known a, known b);

// Whether `a` and `b` can convert field by field, provided that their fields convert. At least one
// must be a tuple, and they must have the same number of fields, none of them an array.
bool types_have_one_shape(const impel_type *a, const impel_type *b);

bool type_has_array_field(const impel_type *type);

// The largest value of an integer type or bool.
uint64_t integer_maximum(const impel_type *type);

static inline const impel_type *type_bool(void)
{
    return impel_type_number(IMPEL_KIND_BOOL);
}

static inline const impel_type *type_f32(void)
{
    return impel_type_number(IMPEL_KIND_F32);
}

static inline const impel_type *type_u32(void)
{
    return impel_type_number(IMPEL_KIND_U32);
}

static inline const impel_type *type_u64(void)
{
    return impel_type_number(IMPEL_KIND_U64);
}

#endif
