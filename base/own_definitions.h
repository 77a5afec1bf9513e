// The structs and helper functions that Impel itself provides to every operator, as if each source
// file had defined them. An operator that uses one gets a copy of its text, so that any backend can
// compile it.
#ifndef BASE_OWN_DEFINITIONS_H
#define BASE_OWN_DEFINITIONS_H

#include <impel/operator.h>

// Looks up the first `length` bytes of `name`. Returns NULL if Impel has no such definition.
const impel_definition *own_definition(const char *name, size_t length);

// Whether the definition is one of Impel's own, or a copy of one.
bool is_own_definition(const impel_definition *definition);

#endif
