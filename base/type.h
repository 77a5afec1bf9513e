// A canonical type is the library's own copy of an element type. There is one for each distinct
// type, and it is never freed, so inside the library types are compared as pointers.
#ifndef BASE_TYPE_H
#define BASE_TYPE_H

#include "base/number.h"

// Checks a user's description and finds its canonical form. Cheap after the first time.
impel_status type_canonical(const impel_type *type, const impel_type **canonical);

// The tuple of canonical `columns`, laid out as a C struct with fields f0, f1 and so on.
impel_status type_tuple(const impel_type *const *columns, uint32_t count, const impel_type **tuple);

// How many dimensions a field's array has after its first.
uint32_t inner_dimensions(const impel_field_layout *layout);

// A hash of a canonical type's names and layout, the same in every process.
uint64_t type_hash(const impel_type *type);

// The kinds of number that a canonical type is or contains, as bits: 1 << kind.
uint64_t type_kinds(const impel_type *type);

// In the result of type_kinds, this bit stands for a struct that has `layouts`: one that is packed,
// is over-aligned, or holds an array of several dimensions.
#define KIND_OF_UNUSUAL_LAYOUT (UINT64_C(1) << 63)

#endif
