// Canonical element types. Inside the library, equal types are equal pointers that never dangle.
#ifndef BASE_TYPE_H
#define BASE_TYPE_H

#include <impel/type.h>

// Checks a user's description and finds its canonical form. Cheap after the first time.
impel_status type_canonical(const impel_type *type, const impel_type **canonical);

// The tuple of canonical `columns`, laid out as a C struct with fields f0, f1 and so on.
impel_status type_tuple(const impel_type *const *columns, uint32_t count, const impel_type **tuple);

// A hash of a canonical type's names and layout, the same in every process.
uint64_t type_hash(const impel_type *type);

static inline bool type_is_number(const impel_type *type)
{
    return type->kind < IMPEL_KIND_STRUCT;
}

static inline bool type_is_float(const impel_type *type)
{
    return type->kind == IMPEL_KIND_F32 || type->kind == IMPEL_KIND_F64;
}

// Not counting bool.
static inline bool type_is_integer(const impel_type *type)
{
    return type->kind >= IMPEL_KIND_I8 && type->kind <= IMPEL_KIND_U64;
}

static inline bool type_is_signed_integer(const impel_type *type)
{
    return type->kind == IMPEL_KIND_I8 || type->kind == IMPEL_KIND_I16 ||
           type->kind == IMPEL_KIND_I32 || type->kind == IMPEL_KIND_I64;
}

#endif
