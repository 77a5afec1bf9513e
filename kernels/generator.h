// Turns a kernel's bindings into the text that precedes its device source.
#ifndef KERNELS_GENERATOR_H
#define KERNELS_GENERATOR_H

#include "kernels/binding.h"
#include "kernels/text.h"

// The whole program: prelude, generated text and device source.
impel_status generate_source(const kernel *built, const char *prelude, text_buffer *source);

// Rewrites this thread's message, a compiler's log, to name the operator at fault.
impel_status explain_compile_error(const kernel *built);

// The rest is shared by the generator's own files.

#define NAME_BYTES 96

// An identifier or a short expression.
typedef struct short_text {
    char text[NAME_BYTES];
} short_text;

PRINTF_LIKE(1) short_text make_name(const char *format, ...);

typedef struct generator {
    const kernel *built;
    text_buffer types;
    text_buffer operators;
    text_buffer declared; // the addresses of the types and operators that are in those two
    uint32_t variables;
    uint32_t features; // that the types and operators need
} generator;

// Each declares it first if need be.
short_text type_name(generator *out, const impel_type *type);
short_text operator_name(generator *out, const impel_op_definition *definition);

// The features that a call of one of device/dialect.cl's functions needs.
uint32_t dialect_features(const char *name, size_t length);

// What an operator's field or variable is called on the device.
#define USER_PREFIX "u_"

// How a place in an operator's text is labelled for the compiler.
short_text place_label(const char *operator_name);

// The code that reads or writes a view at one index.
typedef struct view_code {
    generator *out;
    text_buffer before; // when tiled: loads whole packs, from element `first` on
    text_buffer body;   // when tiled: runs for each `k` below PACK
    text_buffer after;  // when tiled: stores whole packs
    text_buffer loaded; // the addresses of the views in `before`
} view_code;

typedef struct position {
    short_text index;
    short_text arguments[3];
    bool in_pack; // the index is `first + k + beside`
    int32_t beside;
} position;

// Returns the variable that holds the value.
short_text emit_read(view_code *code, const impel_view *view, const position *at);
void emit_write(view_code *code, const impel_view *view, const position *at, const char *value);

// Adds an address to a set, and says whether it is new.
bool set_add(text_buffer *set, const void *address);

#endif
