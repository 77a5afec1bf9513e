// Translates views into device statements. generator.c wraps those in a function for each binding.
#ifndef KERNELS_GENERATOR_EMIT_H
#define KERNELS_GENERATOR_EMIT_H

#include "kernels/generator/code.h"

// Where a view is evaluated: the expressions for its index and for its ARGUMENT views.
typedef struct position {
    short_text index;
    short_text arguments[3];
    bool in_pack; // the index is `first + k + beside`
    int32_t beside;
} position;

// Returns the variable that holds the value.
short_text emit_read(view_code *code, const impel_view *view, const position *at);
void emit_write(view_code *code, const impel_view *view, const position *at, const char *value);

#endif
