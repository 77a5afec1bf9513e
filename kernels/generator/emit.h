// Translates views into device statements. generator.c wraps those in a function for each binding.
#ifndef KERNELS_GENERATOR_EMIT_H
#define KERNELS_GENERATOR_EMIT_H

#include "dialect/translate.h"
#include "kernels/binding.h"

// What all the code of one kernel shares while it is written.
typedef struct generator {
    const kernel *built;
    declarations declared;
    uint32_t variables; // how many variables have been named so far
} generator;

// The code that reads or writes a view at one index.
typedef struct view_code {
    generator *out;
    bool is_for_pack;   // the code only runs if the arrays are aligned for packs
    text_buffer before; // when tiled: loads whole packs, from element `first` on
    text_buffer body;   // when tiled: runs for each `k` below PACK
    text_buffer after;  // when tiled: stores whole packs
    text_buffer loaded; // the set of views whose packs `before` already loads
} view_code;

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
