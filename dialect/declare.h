// Declares the user's structs and operators in source that is compiled at run time.
#ifndef DIALECT_DECLARE_H
#define DIALECT_DECLARE_H

#include "base/text.h"
#include <impel/device.h>
#include <impel/operator.h>

// What the user's fields and variables start with in that source.
#define USER_PREFIX "u_"

// What one source has declared so far. All zeros is nothing.
typedef struct declarations {
    text_buffer types;
    text_buffer operators;
    text_buffer declared; // the addresses of everything that is in those two
    uint32_t features;    // that a device needs for them
} declarations;

// Each gives the name in the source, and declares it first if need be.
short_text type_name(declarations *out, const impel_type *type);
short_text operator_name(declarations *out, const impel_op_definition *definition);

// Appends the declarations to `source`, and releases them. `features` stays.
void declarations_finish(declarations *out, text_buffer *source);

// How a place in an operator's text is labelled for the compiler.
short_text place_label(const char *operator_name);

#endif
