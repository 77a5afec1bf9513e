// Translates an operator into the C that every compiler at run time takes.
#ifndef DIALECT_TRANSLATE_H
#define DIALECT_TRANSLATE_H

#include "dialect/declare.h"
#include <impel/operator.h>

// Gives the name of the operator's function. The first time, it also declares that function, with
// the structs, helpers and names of the dialect that it uses.
short_text operator_name(declarations *out, const impel_op_definition *definition);

// Each place in an operator's text is marked for the compiler by a line of this form. The marks of
// its helpers come first, with its name and their own places.
//
//     #line LINE "operator NAME, FILE"
#define PLACE_LABEL "operator "

// Appends a compiler's log, with the names in it as the user wrote them.
void add_without_prefixes(text_buffer *to, const char *log);

#endif
