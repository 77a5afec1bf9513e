// Canonical element types. Inside the library, equal types are equal pointers that never dangle.
#ifndef BASE_TYPE_H
#define BASE_TYPE_H

#include "base/number.h"

// Checks a user's description and finds its canonical form. Cheap after the first time.
impel_status type_canonical(const impel_type *type, const impel_type **canonical);

// The tuple of canonical `columns`, laid out as a C struct with fields f0, f1 and so on.
impel_status type_tuple(const impel_type *const *columns, uint32_t count, const impel_type **tuple);

// A hash of a canonical type's names and layout, the same in every process.
uint64_t type_hash(const impel_type *type);

// The kinds of number that a canonical type is or contains, as bits: 1 << kind.
uint64_t type_kinds(const impel_type *type);

// Among those bits, this one stands for a struct that has `layouts`.
#define KIND_OF_UNUSUAL_LAYOUT (UINT64_C(1) << 63)

#endif
