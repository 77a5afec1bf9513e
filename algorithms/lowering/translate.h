// Translates a range's records into expressions. `name` is the argument's, for error messages.
#ifndef ALGORITHMS_LOWERING_TRANSLATE_H
#define ALGORITHMS_LOWERING_TRANSLATE_H

#include "algorithms/lowering/lowering.h"

// How a translated output will be written.
typedef struct writing {
    const char *name;
    uint64_t count; // no element after these
    storage_use use;
} writing;

expr translate_read(lowering *job, const char *name, const range_record *range);

// A view that takes elements of `type`.
expr translate_write(lowering *job, writing how, const range_record *range, const impel_type *type);

impel_length translate_length(lowering *job, const char *name, const range_record *range);

// A range of one element, at every index, as it was before the call wrote anything.
expr translate_value(lowering *job, const char *name, const range_record *range);

// The range's own type, with `fallback` or its fields wherever the range takes any type.
const impel_type *translate_type(lowering *job, const range_record *range,
                                 const impel_type *fallback);

#endif
