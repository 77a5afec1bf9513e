// Element types: integers, floats and structs of them.
#ifndef IMPEL_TYPE_H
#define IMPEL_TYPE_H

#include "detail/preprocessor.h"
#include "status.h"

IMPEL_BEGIN_DECLARATIONS

#define IMPEL_MAX_ELEMENT_BYTES 1024

typedef enum impel_kind {
    IMPEL_KIND_BOOL = 1,
    IMPEL_KIND_I8 = 2,
    IMPEL_KIND_U8 = 3,
    IMPEL_KIND_I16 = 4,
    IMPEL_KIND_U16 = 5,
    IMPEL_KIND_I32 = 6,
    IMPEL_KIND_U32 = 7,
    IMPEL_KIND_I64 = 8,
    IMPEL_KIND_U64 = 9,
    IMPEL_KIND_F32 = 10,
    IMPEL_KIND_F64 = 11,
    IMPEL_KIND_STRUCT = 32,
    IMPEL_KIND_TUPLE = 33, // the element of a zip: fits any struct with the same field types
} impel_kind;

typedef struct impel_type impel_type;

typedef struct impel_field {
    const char *name;
    const impel_type *type;
    uint32_t length; // of an array field; 0 for any other
    uint32_t offset;
} impel_field;

struct impel_type {
    uint32_t struct_size;
    impel_kind kind;
    uint32_t size;
    uint32_t alignment;
    const char *name;
    const impel_field *fields;
    uint32_t field_count;
    const void **memo; // where the library remembers that it has seen this type; may be NULL
};

// The description of T, which is a one-word number type or the name of an IMPEL_STRUCT.
#define IMPEL_TYPE(T) (&IMPEL__JOIN(impel__IMPEL_STRUCT_or_number_, T))

// Defines the struct type `name` for the host and every device. Each of up to 16 fields is
// (type, name), or (type, name, length) for an array:
//
//     IMPEL_STRUCT(particle, (float, position, 3), (uint32_t, id));
#define IMPEL_STRUCT(name, ...) IMPEL__STRUCT(name, IMPEL__TUPLES(__VA_ARGS__), __VA_ARGS__)

// The description of a number type, for language bindings. NULL for any other kind.
IMPEL_API const impel_type *impel_type_number(impel_kind kind);

// Describes a struct at run time, laid out as C would; the fields' `offset` is ignored. The
// description lasts as long as the process, and equal requests share one.
IMPEL_CALL impel_status impel_type_struct(const char *name, const impel_field *fields,
                                          uint32_t field_count, const impel_type **type);

// A name that the operators of one source file can use: a struct, a function or a constant. It has
// one of `type`, `text` and `constant`.
typedef struct impel_definition {
    const struct impel_definition *next;
    const char *name;
    const impel_type *type;  // of a struct
    const char *text;        // of a function
    const int32_t *constant; // of an enumerator
    const char *file;
    uint32_t line;
    void *reserved[2]; // zero, except in what the macros define
} impel_definition;

IMPEL_END_DECLARATIONS

#include "detail/types.h"

#endif
