// The number types and their traits. Code that treats the types differently asks about a trait, or
// is generated from this list, so that a new type starts as one more row.
//
// Everything here is in the header, which lets the CPU backend use it too.
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include <impel/device.h>
#include <impel/type.h>
#include <string.h>

#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__
#error "Impel's own source needs exact floating-point arithmetic: add -fno-fast-math"
#endif

// Calls m(KIND, name, T, FAMILY, bits, digits, device_name, features, ...) for each type:
//
//   KIND, FAMILY  the suffixes of its impel_kind and its number_family
//   name          a short word for it, from which other names are made
//   T, bits       its C type, and that type's width
//   digits        its bits of precision, not counting the sign
//   device_name   what kernels call it
//   features      the impel_feature bits that a device needs for it
// clang-format off
#define NUMBER_TYPES(m, ...) \
    m(BOOL, truth, bool,     BOOLEAN,  8,  1,  "bool",   0,                 __VA_ARGS__) \
    m(I8,   i8,    int8_t,   SIGNED,   8,  7,  "i8",     0,                 __VA_ARGS__) \
    m(U8,   u8,    uint8_t,  UNSIGNED, 8,  8,  "u8",     0,                 __VA_ARGS__) \
    m(I16,  i16,   int16_t,  SIGNED,   16, 15, "i16",    0,                 __VA_ARGS__) \
    m(U16,  u16,   uint16_t, UNSIGNED, 16, 16, "u16",    0,                 __VA_ARGS__) \
    m(I32,  i32,   int32_t,  SIGNED,   32, 31, "i32",    0,                 __VA_ARGS__) \
    m(U32,  u32,   uint32_t, UNSIGNED, 32, 32, "u32",    0,                 __VA_ARGS__) \
    m(I64,  i64,   int64_t,  SIGNED,   64, 63, "i64",    0,                 __VA_ARGS__) \
    m(U64,  u64,   uint64_t, UNSIGNED, 64, 64, "u64",    0,                 __VA_ARGS__) \
    m(F32,  f32,   float,    FLOAT,    32, 24, "float",  0,                 __VA_ARGS__) \
    m(F64,  f64,   double,   FLOAT,    64, 53, "double", IMPEL_FEATURE_F64, __VA_ARGS__)
// clang-format on

typedef enum number_family {
    NOT_A_NUMBER = 0, // a struct or a tuple
    NUMBER_BOOLEAN,
    NUMBER_SIGNED,
    NUMBER_UNSIGNED,
    NUMBER_FLOAT,
} number_family;

typedef struct number_traits {
    number_family family;
    uint32_t digits;
    uint32_t features;
    const char *device_name;
} number_traits;

// The length of a table that has a place for each number type's kind. Kind 0 is not used.
#define NUMBER_PLUS_ONE(...) +1 // NOLINT(bugprone-macro-parentheses): it is one term of a sum
#define NUMBER_KINDS (1 NUMBER_TYPES(NUMBER_PLUS_ONE, ~))

#define NUMBER_TRAITS(KIND, name, T, FAMILY, bits, digits, device_name, features, ...) \
    [IMPEL_KIND_##KIND] = {NUMBER_##FAMILY, digits, features, device_name},

// All zeros for a type that is not a number.
static inline const number_traits *traits_of(const impel_type *type)
{
    static const number_traits traits[NUMBER_KINDS] = {NUMBER_TYPES(NUMBER_TRAITS, ~)};
    return &traits[type->kind < NUMBER_KINDS ? type->kind : 0];
}

static inline bool type_is_number(const impel_type *type)
{
    return type->kind < IMPEL_KIND_STRUCT;
}

static inline bool type_is_float(const impel_type *type)
{
    return traits_of(type)->family == NUMBER_FLOAT;
}

// The 16-bit floats, or halves, are not in NUMBER_TYPES. Inside the library they are structs named
// impel_f16 and impel_bf16.
#define F16_INFINITY 0x7c00
#define BF16_INFINITY 0x7f80

// The bits of a half's infinity, or 0 for any other type.
static inline uint16_t half_infinity(const impel_type *type)
{
    if (type->kind != IMPEL_KIND_STRUCT || type->size != sizeof(uint16_t))
        return 0;
    if (strcmp(type->name, "impel_f16") == 0)
        return F16_INFINITY;
    return strcmp(type->name, "impel_bf16") == 0 ? BF16_INFINITY : 0;
}

static inline bool type_is_half(const impel_type *type)
{
    return half_infinity(type) != 0;
}

// Whether the user sees the type as a number.
static inline bool type_is_number_or_half(const impel_type *type)
{
    return type_is_number(type) || type_is_half(type);
}

// The bits of a float's infinity, at any width. 0 for any other type.
static inline uint64_t infinite_bits(const impel_type *type)
{
    if (!type_is_float(type))
        return half_infinity(type);
    return type->size == sizeof(float) ? UINT64_C(0x7f800000) : UINT64_C(0x7ff0000000000000);
}

// Whether the type is a float of any width, or has one among its fields at any depth.
static inline bool type_holds_float(const impel_type *type)
{
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (type_holds_float(type->fields[i].type))
            return true;
    }
    return infinite_bits(type) != 0;
}

static inline bool type_is_signed_integer(const impel_type *type)
{
    return traits_of(type)->family == NUMBER_SIGNED;
}

// Not counting bool.
static inline bool type_is_integer(const impel_type *type)
{
    return type_is_signed_integer(type) || traits_of(type)->family == NUMBER_UNSIGNED;
}

#endif
