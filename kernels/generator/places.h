// Reads the #line marks of a generated source, which say where each operator was defined. Cache
// keys must leave those places out, and messages need them.
#ifndef KERNELS_PLACES_H
#define KERNELS_PLACES_H

#include "base/text.h"

// Appends the source without the file names and line numbers of its operators. The rest decides the
// compiled code, so it is the key in the disk cache and in packs. Moving an operator to another
// line therefore causes no new compile.
void add_without_places(text_buffer *to, const char *source);

// The kernel's name and its operators', such as "reduce with square, larger".
short_text source_title(const char *source);

// Call this when the thread's error message is a compiler's log. It rewrites the message to name
// the operator that the log complains of. Returns IMPEL_ERROR_COMPILE.
impel_status explain_compile_error(const char *source, const char *compiled_for);

#endif
