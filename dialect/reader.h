// Reads an operator's texts, and says what each name in them refers to. The check and the
// translation both go through it, so they cannot disagree.
#ifndef DIALECT_READER_H
#define DIALECT_READER_H

#include "dialect/names.h"
#include "dialect/scope.h"

#define MAX_BRACKETS 256

typedef enum token_kind {
    TOKEN_PLAIN, // a symbol or a quoted text
    TOKEN_NUMBER,
    TOKEN_OWN,      // a member, a label, or what the text itself declares
    TOKEN_EXTERNAL, // what the text declares `extern`
    TOKEN_SHARED,   // see `shared`
    TOKEN_DIALECT,  // see `row`
    TOKEN_UNKNOWN,
} token_kind;

typedef struct token {
    token_kind kind;
    lexeme gap; // the spaces and comments before it
    lexeme text;
    shared_name shared;
    const dialect_name *row;
    bool is_cast;     // a type, as in C++'s float(x) or pair{a, b}
    bool is_declared; // here, and not just used
} token;

// What the reader keeps for each open bracket, and for the outside of them all.
typedef struct bracket {
    char opener;
    bool holds_members;
    bool holds_enumerators;
    bool is_declaring; // a type has started a declaration, which a comma here would continue
    uint8_t declares;  // the own_kind of that declaration
} bracket;

typedef enum expectation {
    EXPECT_ANYTHING,
    EXPECT_DECLARATOR,         // after a type
    EXPECT_TYPE_OR_DECLARATOR, // after a comma in a declaration or a list of parameters
} expectation;

// Set `op`, and leave the rest zero. With no operator, it reads the texts of the list of names.
typedef struct reader {
    const canonical_op *op;
    uint64_t language;
    scope own;
    text_buffer text;
    bool failed;

    lexeme previous;
    lexeme first_word; // of the words that stand together here, as in `static const int`
    lexeme tag_word;   // `struct`, `union` or `enum`, until its brace or its declarator
    expectation expects;
    bool has_star; // the latest symbol was a `*`
    uint32_t braces;
    uint32_t depth;
    bracket brackets[MAX_BRACKETS];
} reader;

// Starts on the next text. What a helper declares outside its braces stays known.
void reader_open(reader *in, const char *text, uint64_t language);

// The same for the operator's body, which sees the parameters.
void reader_open_body(reader *in, const char *body);

// Returns false at the end of the text. A token lasts until the next text is opened.
bool reader_next(reader *in, token *next);

// How many lines of the text come before the token.
uint32_t reader_lines_before(const reader *in, const token *read);

// Says whether there was memory for everything. If not, the tokens were wrong.
bool reader_release(reader *in);

#endif
