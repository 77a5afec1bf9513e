// The private contents of an impel_range and an impel_op. Each holds a tree of records, stored in
// preorder: a record is followed by its children.
//
// Records have canonical types and no pointers to each other, so they can be copied as plain words.
// A failed record has no children, and any range or operator that is built from it carries the same
// failure.
#ifndef ALGORITHMS_VALUES_RECORD_H
#define ALGORITHMS_VALUES_RECORD_H

#include "base/arithmetic.h"
#include "core/call.h"
#include <impel/range.h>

// Records overlay the words of the public structs.
#define OVERLAY __attribute__((may_alias))

typedef enum range_kind {
    RANGE_ZEROED = 0,
    RANGE_FAILED,   // holds a `failure`
    RANGE_MEMORY,   // holds a `storage`
    RANGE_CONSTANT, // holds the value
    RANGE_COUNTING, // holds an `affine`; its child is the first value
    RANGE_DISCARD,
    RANGE_ZIP,
    RANGE_CAST,
    RANGE_AFFINE,   // holds an `affine`, whose stride is positive if the length is on the device
    RANGE_REVERSED, // of a range whose length is on the device
    RANGE_FIRST,    // its children are the elements and the count
    RANGE_PERMUTED, // its children are the values and the indices
    RANGE_MAP,      // holds an `op_record`
    RANGE_MAP_INTO, // holds an `op_record`
    RANGE_COLUMN,   // holds the field's position, in one word
    RANGE_REPEATED, // this and the next two hold a `regrouping`
    RANGE_TILED,
    RANGE_TRANSPOSED,
} range_kind;

typedef enum range_flag {
    RANGE_READABLE = 1 << 0,
    RANGE_WRITABLE = 1 << 1,
    RANGE_COUNTED = 1 << 2, // its length is on the device
    RANGE_ENDLESS = 1 << 3, // it discards everything, and so has no length of its own
    RANGE_OWNED = 1 << 4,   // it came straight from impel_range_alloc, so it can be freed
    RANGE_ROWS = 1 << 5,    // it came straight from impel_rows
} range_flag;

typedef struct OVERLAY range_record {
    uint8_t kind;
    uint8_t flags;
    uint16_t child_count;
    uint16_t own_words;     // the record's size in 64-bit words, without its children
    uint16_t words;         // its size with its children
    const impel_type *type; // NULL if it depends on what is written to the range
    uint64_t count;
    uint64_t held[];
} range_record;

typedef enum op_kind {
    OP_DEFINED = 0, // holds each capture: a value padded to whole words, or a `captured_buffer`
    OP_FAILED,      // holds a `failure`
    OP_BUILTIN,
    OP_BY,         // holds the key's record, and then the comparison's
    OP_BY_BITS,    // holds the comparison's record
    OP_BY_COLUMNS, // holds a comparison's record for each column
    OP_STENCIL,    // holds the predicate's record, and then the stencil's
} op_kind;

// The operator macros make constants in which every member but `definition` is zero.
typedef struct OVERLAY op_record {
    const impel_op_definition *definition;
    uint8_t kind;
    uint8_t builtin;
    uint8_t begin_bit;
    uint8_t end_bit;
    uint32_t held_words;
    uint64_t held[];
} op_record;

typedef struct OVERLAY failure {
    impel_status status;
    char message[];
} failure;

typedef struct OVERLAY affine {
    uint64_t start;
    uint64_t stride;
} affine;

// The parameters of impel_repeated, impel_tiled or impel_transposed.
typedef struct OVERLAY regrouping {
    affine indices;  // where a slice of the view lies in the unsliced view
    uint64_t factor; // the number of copies, or of the matrix's columns
} regrouping;

typedef struct OVERLAY captured_buffer {
    storage where;
    uint64_t count;
} captured_buffer;

// These get the root record of a user's range or operator. If that is invalid, or carries a failure
// from when it was built, they return the error.
impel_status range_open(const impel_range *range, const range_record **record);
impel_status op_open(const impel_op *op, const op_record **record);

// Returns `*range` if `status` is IMPEL_OK, and otherwise a range that carries the thread's error.
impel_range range_or_failure(impel_status status, impel_range *range);

// Makes `range` a childless record that holds a copy of `held`.
impel_status range_start(impel_range *range, range_kind kind, const impel_type *type,
                         uint64_t count, uint32_t flags, const void *held, size_t held_bytes);

// Replaces `*type` with its canonical form, and gives the size of `count` such elements in
// `*bytes`.
impel_status range_measure(const impel_type **type, uint64_t count, uint64_t *bytes);

// Makes the tuple type of `columns`. Fails if it is larger than IMPEL_MAX_ELEMENT_BYTES.
impel_status range_tuple(const impel_type *const *columns, uint32_t count,
                         const impel_type **tuple);

// Checks that `record` is one readable element.
impel_status range_check_single(const range_record *record, const char *role);

// The element type of impel_map(op, input).
impel_status op_result_type(const op_record *op, const range_record *input,
                            const impel_type **result);

// The element type of impel_map_into(op, target). NULL if it depends on what is written.
impel_status op_input_type(const op_record *op, const range_record *target,
                           const impel_type **input);

static inline size_t words_for(size_t bytes)
{
    return divide_up(bytes, sizeof(uint64_t));
}

static inline const range_record *range_next(const range_record *record)
{
    return (const range_record *)((const uint64_t *)record + record->words);
}

static inline const range_record *range_child(const range_record *record, uint32_t position)
{
    const range_record *child =
        (const range_record *)((const uint64_t *)record + record->own_words);
    for (uint32_t i = 0; i < position; i++)
        child = range_next(child);
    return child;
}

static inline const storage *range_storage(const range_record *record)
{
    return (const storage *)record->held;
}

static inline const affine *range_affine(const range_record *record)
{
    return (const affine *)record->held;
}

static inline bool range_regroups(const range_record *record)
{
    return record->kind >= RANGE_REPEATED && record->kind <= RANGE_TRANSPOSED;
}

static inline const regrouping *range_regrouping(const range_record *record)
{
    return (const regrouping *)record->held;
}

static inline size_t op_bytes(const op_record *record)
{
    return sizeof(op_record) + record->held_words * sizeof(uint64_t);
}

static inline const op_record *op_inner(const op_record *record)
{
    return (const op_record *)record->held;
}

// The next sibling of `record` inside the operator that holds both. After a stencil's predicate,
// that is a range_record.
static inline const void *op_next(const op_record *record)
{
    return record->held + record->held_words;
}

static inline bool builtin_is_unary(impel_builtin builtin)
{
    return builtin <= IMPEL_BUILTIN_LOGICAL_NOT;
}

static inline bool builtin_gives_bool(impel_builtin builtin)
{
    return builtin == IMPEL_BUILTIN_LOGICAL_NOT || builtin >= IMPEL_BUILTIN_EQUAL;
}

// Such as "IMPEL_PLUS".
const char *builtin_name(impel_builtin builtin);

#endif
