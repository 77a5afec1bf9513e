// Element types: integers, floats and structs of them, also those that a program has already.
#ifndef IMPEL_TYPE_H
#define IMPEL_TYPE_H

#include "detail/lists.h"
#include "status.h"

IMPEL_BEGIN_DECLARATIONS

#define IMPEL_MAX_ELEMENT_BYTES 1024
#define IMPEL_MAX_ALIGNMENT 64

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
    uint32_t length; // of an array field, over all its dimensions; 0 for any other
    uint32_t offset;
} impel_field;

// What a field of an adopted struct may have beyond that.
typedef struct impel_field_layout {
    uint32_t alignment;
    uint32_t inner_lengths[3]; // of an array's dimensions after the first, and then zeros
} impel_field_layout;

struct impel_type {
    uint32_t struct_size;
    impel_kind kind;
    uint32_t size;
    uint32_t alignment;
    const char *name;
    const impel_field *fields;
    uint32_t field_count;
    const void **memo; // where the library remembers that it has seen this type; may be NULL

    // From version 1.1: one for each field. It is NULL for a struct whose fields have their types'
    // own alignments and at most one dimension.
    const impel_field_layout *layouts;
};

// Floats of 16 bits: IEEE's half precision, and the upper half of a `float`. Algorithms, casts and
// built-in operators take them like any other number. Not every C compiler has such types, so these
// hold just the bits: an operator converts with impel_f16_to_f32 and its like, and computes in
// `float`. Their descriptions are those of structs.
typedef struct impel_f16 {
    uint16_t bits;
} impel_f16;
typedef struct impel_bf16 {
    uint16_t bits;
} impel_bf16;

// The description of T, which is one word: a number type, or a name that was given to IMPEL_STRUCT
// or to one of the IMPEL_ADOPT macros.
#define IMPEL_TYPE(T) (&IMPEL__DESCRIPTION(T)[0])

// Defines the struct type `name` for the host and every device. Each of up to 16 fields is
// (type, name), or (type, name, length) for an array:
//
//     IMPEL_STRUCT(particle, (float, position, 3), (uint32_t, id));
#define IMPEL_STRUCT(name, ...) IMPEL__STRUCT(name, IMPEL__TUPLES(__VA_ARGS__), __VA_ARGS__)

// The next three make a type that is declared already, in any header, usable as an element and in
// the operators of this source file. Each takes the name of a typedef, so give a bare tag one
// first: `typedef struct node node;`.

// For a number type or an enum:
//
//     IMPEL_ADOPT(real);
#define IMPEL_ADOPT(name) IMPEL__ADOPT(name) struct impel__semicolon

// For an enum, with up to 64 of its enumerators for operators to use:
//
//     IMPEL_ADOPT_ENUM(phase, SOLID, LIQUID, GAS);
#define IMPEL_ADOPT_ENUM(name, ...) IMPEL__ADOPT_ENUM(name, __VA_ARGS__) struct impel__semicolon

// For a struct. List all of its fields in their order, up to 64. Each is (type, name), with up to
// four lengths after the name for an array. The type `void` stands for a pointer, a union or
// anything else that is only carried along. The layout is the compiler's, and a list that does not
// match the struct is a build error:
//
//     IMPEL_ADOPT_STRUCT(cell, (real, stress, 3, 3), (phase, state), (void, owner));
#define IMPEL_ADOPT_STRUCT(name, ...) IMPEL__ADOPT_STRUCT(name, __VA_ARGS__)

// The description of a number type, for language bindings. NULL for any other kind.
IMPEL_API const impel_type *impel_type_number(impel_kind kind);

// Describes a struct at run time, laid out as C would; the fields' `offset` is ignored. The
// description lasts as long as the process, and equal requests share one.
IMPEL_CALL impel_status impel_type_struct(const char *name, const impel_field *fields,
                                          uint32_t field_count, const impel_type **type);

// A name that the operators of one source file can use: a type, a function or a constant. It has
// one of `type`, `text` and `constant`.
typedef struct impel_definition {
    const struct impel_definition *next;
    const char *name;
    const impel_type *type;  // of a struct, or of an adopted number
    const char *text;        // of a function
    const int32_t *constant; // of an enumerator
    const char *file;
    uint32_t line;
    void *reserved[2]; // zero, except in what the macros define
} impel_definition;

IMPEL_END_DECLARATIONS

#include "detail/adopt.h"

#endif
