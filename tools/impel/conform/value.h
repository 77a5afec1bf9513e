// Single values of any element type, and what the built-in operators must do with them.
#ifndef CONFORM_VALUE_H
#define CONFORM_VALUE_H

#include "../common.h"

// Room for one element of any type.
typedef struct any_value {
    _Alignas(IMPEL_MAX_ALIGNMENT) uint8_t bytes[IMPEL_MAX_ELEMENT_BYTES];
} any_value;

// The first two are also true of the floats of 16 bits.
bool is_number(const impel_type *type);
bool is_float(const impel_type *type);
bool is_half(const impel_type *type);
uint32_t fraction_bits(const impel_type *float_type);
bool is_signed(const impel_type *type);
bool has_array_field(const impel_type *type);

// An integer, sign-extended; and any number from a signed integer, as C converts.
uint64_t load_integer(const impel_type *type, const void *at);
void store_integer(const impel_type *type, uint64_t value, void *at);

// Storing rounds once, to the nearest even.
double load_float(const impel_type *type, const void *at);
void store_float(const impel_type *type, double value, void *at);

// Where a number comes in the built-in order.
uint64_t number_rank(const impel_type *type, const void *at);

// Negative, zero or positive, in the built-in order.
int value_compare(const impel_type *type, const void *a, const void *b);

// Bit for bit, apart from padding.
bool value_identical(const impel_type *type, const void *a, const void *b);
uint64_t value_hash(const impel_type *type, const void *at);

// For the operators whose result has their arguments' type. `result` may be an argument.
void value_apply(const impel_type *type, impel_builtin builtin, const void *a, const void *b,
                 void *result);

typedef struct value_text {
    char text[160];
} value_text;

value_text value_format(const impel_type *type, const void *at);

#endif
