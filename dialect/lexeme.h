// Cuts an operator's text into names, numbers, quoted texts and symbols.
#ifndef DIALECT_LEXEME_H
#define DIALECT_LEXEME_H

#include <stdbool.h>
#include <stddef.h>

// Its length is 0 at the end of the text.
typedef struct lexeme {
    const char *start;
    size_t length;
} lexeme;

// The first one in `text`, past any spaces and comments.
lexeme lexeme_at(const char *text);
lexeme lexeme_after(lexeme before);

bool lexeme_is(lexeme read, const char *spelling);
bool lexemes_equal(lexeme a, lexeme b);
bool lexeme_is_name(lexeme read);

// Whether it is a single character, and one of `symbols`.
bool lexeme_is_among(lexeme read, const char *symbols);

// The one after `read`, or after its closing bracket if it is an opening one.
lexeme lexeme_after_group(lexeme read);

#endif
