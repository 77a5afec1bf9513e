// Collects the user's structs and operators for source that is compiled at run time.
//
// What comes before them in that source must define the prelude's IMPEL_FN, IMPEL_GLOBAL,
// IMPEL_MATH32, impel_popcount32 and impel_clz32; HAS_F64; the types i8 to u64, ASSERT, OFFSET_OF,
// popcount64 and clz64 of kernels/device/common.cl; and the kernels' atomics or the host's. For a
// device, it must also define IMPEL_LAST_MEMBER.
#ifndef DIALECT_DECLARE_H
#define DIALECT_DECLARE_H

#include "base/text.h"
#include <impel/type.h>

// What the user's fields and variables start with in that source.
#define USER_PREFIX "u_"

// What one source has declared so far. All zeros is nothing, for a device.
typedef struct declarations {
    bool is_for_host;    // where an operator can use what it declares `extern`
    bool has_work_items; // which share a work-group kernel's phases; see kernels/device/phases.cl
    text_buffer types;
    text_buffer library; // the names of the dialect that the operators use
    text_buffer operators;
    text_buffer declared; // the addresses of everything that is in those three
    uint32_t features;    // that a device needs for them
} declarations;

// Gives the type's name in the source, and declares it first if need be. Structs that differ get
// different names, whatever the user called them.
short_text type_name(declarations *out, const impel_type *type);

// Appends the declarations to `source`, and releases them. `features` stays.
void declarations_finish(declarations *out, text_buffer *source);

#endif
