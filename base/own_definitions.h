// The structs and helpers that Impel lets every operator name, as if each source file had defined
// them. An operator that uses one takes its text along, so that any backend can compile it.
#ifndef BASE_OWN_DEFINITIONS_H
#define BASE_OWN_DEFINITIONS_H

#include <impel/operator.h>

// The definition of the name that is `length` bytes long, or NULL.
const impel_definition *own_definition(const char *name, size_t length);

// Also true of a copy of one.
bool is_own_definition(const impel_definition *definition);

#endif
