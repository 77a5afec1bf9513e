// Translates a range's records (see values/record.h) into expressions. `name` is the name of the
// parameter, for error messages.
#ifndef ALGORITHMS_LOWERING_TRANSLATE_H
#define ALGORITHMS_LOWERING_TRANSLATE_H

#include "algorithms/lowering/lowering.h"

// How a translated output will be written.
typedef struct writing {
    const char *name;
    uint64_t count; // only the first `count` elements may be written
    storage_use use;
} writing;

expr translate_read(lowering *job, const char *name, const range_record *range);

// A view through which elements of `type` are written to the range.
expr translate_write(lowering *job, writing how, const range_record *range, const impel_type *type);

impel_length translate_length(lowering *job, const char *name, const range_record *range);

// For a range of one element: a view that gives it at every index. It has the value from before the
// call, even if an output overwrites it.
expr translate_value(lowering *job, const char *name, const range_record *range);

// The range's element type. Where the range, or a column of it, takes any type, `fallback` or the
// matching field of `fallback` is used.
const impel_type *translate_type(lowering *job, const range_record *range,
                                 const impel_type *fallback);

#endif
