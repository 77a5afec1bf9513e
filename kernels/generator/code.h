// The state of a kernel's source while it is being written.
#ifndef KERNELS_GENERATOR_CODE_H
#define KERNELS_GENERATOR_CODE_H

#include "dialect/translate.h"
#include "kernels/binding.h"

// What all the code of one kernel shares while it is written.
typedef struct generator {
    const kernel *built;
    declarations declared;
    text_buffer raw_types;     // their declarations and conversions; see raw.h
    text_buffer has_raw_type;  // the set of the structs whose raw type is declared
    text_buffer has_accessors; // the set of those structs and the ones inside them
    uint32_t variables;        // how many variables have been named so far
} generator;

// The code that reads or writes a view at one index.
typedef struct view_code {
    generator *out;
    bool is_for_pack;         // the code only runs if the arrays are aligned for packs
    text_buffer before;       // when tiled: loads whole packs, from element `first` on
    text_buffer body;         // when tiled: runs for each `k` below PACK
    text_buffer after;        // when tiled: stores whole packs
    text_buffer loaded;       // the set of views whose packs `before` already loads
    short_text last_raw;      // the last value that from_raw was given
    short_text last_unpacked; // and what it made of it
} view_code;

// Returns a name that no variable has yet.
static inline short_text fresh(view_code *code)
{
    return make_name("v%u", code->out->variables++);
}

#endif
