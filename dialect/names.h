// The names of C, its library and Impel that an operator's body may use. names.c is the one list of
// them: the check on the host, the source for every compiler and the tests are all made from it.
#ifndef DIALECT_NAMES_H
#define DIALECT_NAMES_H

#include <impel/status.h>

// A row's `text` is itself written in the dialect, and is translated like an operator's. A name in
// it that is not listed is left as it is, so it can use the prelude. `native_NAME` stands for the
// compiler's own NAME where the list has a NAME too.
typedef enum name_kind {
    NAME_KEYWORD,   // becomes its `spelling`, like the next three
    NAME_QUALIFIER, // may stand anywhere among the words of a type
    NAME_TYPE_WORD, // a keyword that makes a type
    NAME_TYPE,      // a typedef, which a variable of the same name can hide
    NAME_CONSTANT,  // becomes its `text`
    NAME_ALIAS,     // of a function or macro; becomes its `text`
    NAME_FUNCTION,  // `text` is its definition
    NAME_MACRO,     // `text` is its parameters and replacement
    NAME_SOURCE,    // a function or macro that `text`, a file of source/, defines as `spelling`
    NAME_REFUSED,   // `text` says what to use instead
} name_kind;

typedef struct dialect_name {
    const char *name; // with "std::" before it, the form that is chosen by its arguments' types
    name_kind kind;
    const char *text;
    const char *spelling;
    uint32_t features; // that a device needs for it, beside those of the names in its text
    bool is_internal;  // only the texts of this list may use it
} dialect_name;

extern const dialect_name dialect_names[];
extern const uint32_t dialect_name_count;

// The row of that name, or NULL.
const dialect_name *name_find(const char *name, size_t length);

// The row of the overloaded form, or else of that name, or NULL.
const dialect_name *name_find_overloaded(const char *name, size_t length);

// Whether, in this language of <impel/detail/language.h>, the name means its overloaded form.
bool name_is_overloaded(const char *name, size_t length, uint64_t language);

// Whether the name is only ever followed by arguments.
bool name_is_called(const dialect_name *name);

#endif
