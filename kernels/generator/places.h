// What a generated source says of where its parts came from.
#ifndef KERNELS_PLACES_H
#define KERNELS_PLACES_H

#include "base/text.h"

// Appends the source without the files and lines of its operators. What is left decides the
// compiled code, so it is the key of the cache and of packs, and moving an operator compiles
// nothing.
void add_without_places(text_buffer *to, const char *source);

// The kernel's name and its operators', such as "reduce with square, larger".
short_text source_title(const char *source);

// Turns a compiler's log, which is this thread's message, into one that names the operator that it
// complains of. Returns IMPEL_ERROR_COMPILE.
impel_status explain_compile_error(const char *source, const char *compiled_for);

#endif
