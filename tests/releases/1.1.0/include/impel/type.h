// Element types: integers, floats, and structs of them. A program can define new struct types with
// IMPEL_STRUCT, or adopt types that it already has.
#ifndef IMPEL_TYPE_H
#define IMPEL_TYPE_H

#include "detail/lists.h"
#include "status.h"

IMPEL_BEGIN_DECLARATIONS

// The largest size of an element, in bytes.
#define IMPEL_MAX_ELEMENT_BYTES 1024

// The largest alignment of an element, in bytes.
#define IMPEL_MAX_ALIGNMENT 64

// What sort of type an impel_type describes.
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
    IMPEL_KIND_TUPLE = 33, // the element of a zip; matches any struct with the same field types
} impel_kind;

typedef struct impel_type impel_type;

// One field of a struct type.
typedef struct impel_field {
    const char *name;
    const impel_type *type;
    uint32_t length; // for an array, its number of elements over all dimensions; otherwise 0
    uint32_t offset; // in bytes from the start of the struct
} impel_field;

// The details of a field's layout that impel_field cannot express. Only adopted structs need them.
typedef struct impel_field_layout {
    uint16_t alignment;
    uint16_t is_carried;       // 1 if the field was listed as `void`, and otherwise 0
    uint32_t inner_lengths[3]; // the lengths of an array's dimensions after the first, then zeros
} impel_field_layout;

// The description of an element type. IMPEL_TYPE gives the one for a C type.
struct impel_type {
    uint32_t struct_size;
    impel_kind kind;
    uint32_t size;
    uint32_t alignment;
    const char *name;
    const impel_field *fields;
    uint32_t field_count;

    // Where the library notes that it has already seen this type. It may be NULL.
    const void **memo;

    // One layout for each field. It is NULL if every field has its type's own alignment and at most
    // one dimension, and none is only carried. Added in version 1.1.
    const impel_field_layout *layouts;
};

// A 16-bit float in IEEE's half precision.
//
// Algorithms, casts and built-in operators treat it like any other number. Not every C compiler has
// such a type, so this struct only holds the bits, and its impel_type describes a struct. An
// operator converts it with `impel_f16_to_f32`, computes in `float`, and converts back with
// `impel_f32_to_f16`.
typedef struct impel_f16 {
    uint16_t bits;
} impel_f16;

// A 16-bit float in the bfloat16 format, which is the upper half of a `float`.
//
// Algorithms, casts and built-in operators treat it like any other number. This struct only holds
// the bits, and its impel_type describes a struct. An operator converts it with
// `impel_bf16_to_f32`, computes in `float`, and converts back with `impel_f32_to_bf16`.
typedef struct impel_bf16 {
    uint16_t bits;
} impel_bf16;

// Gives a pointer to the impel_type that describes T. T must be a single word: a number type, or a
// name that was given to IMPEL_STRUCT, IMPEL_ADOPT, IMPEL_ADOPT_ENUM or IMPEL_ADOPT_STRUCT.
#define IMPEL_TYPE(T) (&IMPEL__DESCRIPTION(T)[0])

// Defines the struct type `name` for the host and every device. It may have up to 16 fields. Write
// each as (type, name), or as (type, name, length) for an array:
//
//     IMPEL_STRUCT(particle, (float, position, 3), (uint32_t, id));
#define IMPEL_STRUCT(name, ...) IMPEL__STRUCT(name, IMPEL__TUPLES(__VA_ARGS__), __VA_ARGS__)

// Adopts a typedef of a number type or an enum, which may be declared in any header. The type can
// then be an element, and the operators of this source file can use it:
//
//     IMPEL_ADOPT(real);
//
// `name` must be a typedef, so give one to a type that only has a tag.
#define IMPEL_ADOPT(name) IMPEL__ADOPT(name) struct impel__semicolon

// Adopts a typedef of an enum, which may be declared in any header. The type can then be an
// element, and the operators of this source file can use it. They can also use the enumerators that
// you list, up to 64:
//
//     IMPEL_ADOPT_ENUM(phase, SOLID, LIQUID, GAS);
//
// `name` must be a typedef, so give one to an enum that only has a tag.
#define IMPEL_ADOPT_ENUM(name, ...) IMPEL__ADOPT_ENUM(name, __VA_ARGS__) struct impel__semicolon

// Adopts a typedef of a struct, which may be declared in any header. The type can then be an
// element, and the operators of this source file can use it:
//
//     IMPEL_ADOPT_STRUCT(cell, (real, stress, 3, 3), (phase, state), (void, owner));
//
// List all of the struct's fields in order, up to 64. Write each as (type, name), with up to four
// lengths after the name for an array. Use the type `void` for a pointer, a union, or anything else
// that is only carried along; an operator may do no more than copy such a field. The layout is the
// compiler's, and a list that does not match the struct is a build error.
//
// `name` must be a typedef, so give one to a struct that only has a tag:
// `typedef struct node node;`.
#define IMPEL_ADOPT_STRUCT(name, ...) IMPEL__ADOPT_STRUCT(name, __VA_ARGS__)

// Returns the description of the number type `kind`, for language bindings. Returns NULL if `kind`
// is not a number, such as IMPEL_KIND_STRUCT.
IMPEL_API const impel_type *impel_type_number(impel_kind kind);

// Describes a struct at run time, and stores the description in `*type`. The struct is called
// `name`, and has the `field_count` fields in the array `fields`. They are laid out as C would lay
// them out, so their `offset` is ignored.
//
// The description lasts as long as the process, and equal requests share one.
IMPEL_CALL impel_status impel_type_struct(const char *name, const impel_field *fields,
                                          uint32_t field_count, const impel_type **type);

// A name that the operators of one source file can use: a type, a helper function or a constant.
// Exactly one of `type`, `text` and `constant` is set.
typedef struct impel_definition {
    const struct impel_definition *next; // the next in the list, or NULL
    const char *name;
    const impel_type *type;  // for a struct or an adopted number: its description
    const char *text;        // for a function: its source text
    const int32_t *constant; // for an enumerator: its value
    const char *file;
    uint32_t line;
    void *reserved[2]; // must be zero; only Impel's own macros set these
} impel_definition;

IMPEL_END_DECLARATIONS

#include "detail/adopt.h"

#endif
