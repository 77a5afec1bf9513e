// The names that an operator's texts have declared so far, and those that its source file shares.
#ifndef DIALECT_SCOPE_H
#define DIALECT_SCOPE_H

#include "base/operator.h"
#include "base/text.h"
#include "dialect/lexeme.h"

typedef enum own_kind {
    OWN_VALUE, // a variable, a parameter, an enumerator or a function
    OWN_TYPE,
    OWN_TAG, // of a struct, union or enum
    OWN_EXTERNAL,
} own_kind;

typedef struct own_name {
    size_t spelling; // where it is in `spellings`
    size_t length;
    own_kind kind;
    uint32_t depth; // how many braces are around it
    bool is_pointer;
} own_name;

// All zeros is empty.
typedef struct scope {
    text_buffer names; // own_name, the latest last
    text_buffer spellings;
} scope;

// `added` needs no spelling or length.
void scope_add(scope *to, lexeme name, own_name added);

// Forgets the names that lie deeper.
void scope_leave(scope *from, uint32_t depth);

// The innermost of that name among the tags, or among the other names; or NULL.
const own_name *scope_find(const scope *in, lexeme name, bool is_tag);

// Says whether there was memory for every name.
bool scope_release(scope *released);

// What a name means outside the operator's text. All zeros is nothing.
typedef struct shared_name {
    const impel_type *type;
    const impel_definition *helper; // a function or a constant
    bool is_ambiguous;              // the other members then have one of the meanings
} shared_name;

// A struct, function or constant among the operator's definitions.
shared_name find_definition(const canonical_op *op, lexeme name);

// A struct that the operator's parameters, result or definitions are or contain.
shared_name find_struct(const canonical_op *op, lexeme name);

#endif
