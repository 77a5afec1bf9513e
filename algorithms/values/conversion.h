// Which types, and which constants, convert without being asked to.
#ifndef ALGORITHMS_VALUES_CONVERSION_H
#define ALGORITHMS_VALUES_CONVERSION_H

#include "base/type.h"

// What is known about a value before the call runs.
typedef struct known {
    const impel_type *type;
    const void *constant; // or NULL
} known;

bool known_converts(known from, const impel_type *to);

// Stores a number that known_converts accepts as type `to`.
void constant_convert(known from, const impel_type *to, void *converted);

// Exact for every number type.
long double constant_number(known constant);

// The one of their two types that holds both values, or NULL. A constant gives way.
const impel_type *known_common_type(known a, known b);

// Whether a tuple can stand for a struct or a tuple, or the other way round, if their fields can.
bool types_have_one_shape(const impel_type *a, const impel_type *b);

bool type_has_array_field(const impel_type *type);

// The largest value of an integer type or bool.
uint64_t integer_maximum(const impel_type *type);

static inline uint64_t bits_below(uint32_t end)
{
    return end >= 64 ? UINT64_MAX : (UINT64_C(1) << end) - 1;
}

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
