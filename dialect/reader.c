// This is no parser, and leaves mistakes of syntax to the compilers. It only follows declarations,
// to tell the names that a text declares from those that it takes from outside.
#include "dialect/reader.h"

#include "base/arithmetic.h"
#include "base/token.h"
#include "dialect/unexpand.h"

void reader_open(reader *in, const char *text, uint64_t language)
{
    const bool failed = in->failed || in->text.failed;
    text_release(&in->text);
    scope_leave(&in->own, 0);
    *in = (reader){in->op, language, in->own, .failed = failed};
    unexpand(&in->text, text);
    in->previous = (lexeme){in->text.length && !in->text.failed ? in->text.bytes : "", 0};
    in->tag_word = in->previous;
}

void reader_open_body(reader *in, const char *body)
{
    const impel_op_definition *const op = &in->op->definition;
    reader_open(in, body, op->language);
    in->braces = 1;
    in->brackets[0].opener = '{';
    for (uint32_t i = 0; i < op->parameter_count; i++)
        scope_add(&in->own, lexeme_at(op->parameters[i].name),
                  (own_name){.kind = OWN_VALUE, .depth = in->braces});
}

uint32_t reader_lines_before(const reader *in, const token *read)
{
    uint32_t lines = 0;
    for (const char *at = in->text.bytes; at < read->text.start; at++)
        lines += *at == '\n';
    return lines;
}

bool reader_release(reader *in)
{
    const bool had_text = !in->failed && !in->text.failed;
    text_release(&in->text);
    return scope_release(&in->own) && had_text;
}

// Brackets beyond the limit share the last entry. Device compilers give up sooner than that.
static bracket *innermost(reader *in)
{
    return &in->brackets[min_u64(in->depth, MAX_BRACKETS - 1)];
}

static bracket *innermost_block(reader *in)
{
    bracket *block = innermost(in);
    while (block > in->brackets && block->opener != '{')
        block--;
    return block;
}

// Whether the innermost block is a struct's, a union's or an enum's, which is no scope of its own.
static bool is_in_type(reader *in)
{
    return innermost_block(in)->holds_members || innermost_block(in)->holds_enumerators;
}

static void open_bracket(reader *in, char opener)
{
    const bool is_type = opener == '{' && in->tag_word.length > 0;
    const bool is_enum = is_type && lexeme_is(in->tag_word, "enum");
    in->depth++;
    in->braces += opener == '{' && !is_type;
    *innermost(in) = (bracket){opener, is_type && !is_enum, is_enum, .is_declaring = is_enum};
    // A parenthesis may be part of a declarator, as in `int (*rows)[2]`.
    if (opener != '(')
        in->expects = is_enum ? EXPECT_DECLARATOR : EXPECT_ANYTHING;
}

static void close_bracket(reader *in)
{
    const bool is_brace = innermost(in)->opener == '{';
    const bool is_type = is_brace && is_in_type(in);
    if (is_brace && !is_type && in->braces > 0)
        scope_leave(&in->own, --in->braces);
    in->depth -= in->depth > 0;
    in->expects = is_type ? EXPECT_DECLARATOR : EXPECT_ANYTHING;
}

static void pass_symbol(reader *in, lexeme symbol)
{
    bracket *const here = innermost(in);
    in->has_star = lexeme_is(symbol, "*");
    if (lexeme_is_among(symbol, "([{")) {
        open_bracket(in, *symbol.start);
    } else if (lexeme_is_among(symbol, ")]}")) {
        close_bracket(in);
    } else if (lexeme_is(symbol, ",") && here->is_declaring) {
        in->expects = here->holds_enumerators ? EXPECT_DECLARATOR : EXPECT_TYPE_OR_DECLARATOR;
    } else if (!lexeme_is(symbol, "*")) {
        in->expects = EXPECT_ANYTHING;
    }
    if (lexeme_is(symbol, ";")) {
        here->is_declaring = false;
        here->declares = OWN_VALUE;
    }
    in->tag_word.length = 0;
}

static bool has_word_from(lexeme first, const char *word)
{
    while (lexeme_is_name(first) && !lexeme_is(first, word))
        first = lexeme_after(first);
    return lexeme_is_name(first);
}

// The row of a keyword whose meaning depends on the words beside it, or NULL.
static const dialect_name *find_phrase(const reader *in, lexeme word)
{
    const lexeme first = in->first_word;
    const lexeme next = lexeme_after(word);
    const char *phrase = NULL;
    if (lexeme_is(word, "long") && has_word_from(first, "double"))
        phrase = "long double";
    else if (lexeme_is(word, "long") && has_word_from(next, "long"))
        phrase = "long long";
    else if (lexeme_is(word, "static") && has_word_from(first, "const"))
        phrase = "static const";
    else if (lexeme_is(word, "char") &&
             (has_word_from(first, "signed") || has_word_from(first, "unsigned")))
        phrase = "signed char";
    else if (lexeme_is(word, "auto") && lexeme_is_name(next) && !lexeme_is(next, "const") &&
             lexeme_is_name(lexeme_after(next)))
        phrase = "auto int";
    return phrase ? name_find(phrase, strlen(phrase)) : NULL;
}

static const dialect_name *find_row(const reader *in, lexeme name, bool is_in_std)
{
    const dialect_name *row = find_phrase(in, name);
    if (row)
        return row;
    row = is_in_std || name_is_overloaded(name.start, name.length, in->language)
              ? name_find_overloaded(name.start, name.length)
              : name_find(name.start, name.length);
    return row && row->is_internal && in->op ? NULL : row;
}

// No variable can have such a name.
static bool is_reserved(const dialect_name *row)
{
    return row && (row->kind == NAME_KEYWORD || row->kind == NAME_QUALIFIER ||
                   row->kind == NAME_TYPE_WORD || row->kind == NAME_REFUSED);
}

// std::min also takes a list in braces, which no device has.
static bool is_called(lexeme name)
{
    const lexeme next = lexeme_after(name);
    return lexeme_is(next, "(") && !lexeme_is(lexeme_after(next), "{");
}

static bool share(token *next, shared_name found)
{
    next->kind = TOKEN_SHARED;
    next->shared = found;
    return found.type || found.helper;
}

// Finds what a name that is not being declared refers to, and says whether that is a type.
static bool look_up(const reader *in, token *next)
{
    const lexeme name = next->text;
    const dialect_name *const row = next->row;
    const bool is_function = row && name_is_called(row);
    const own_name *own = scope_find(&in->own, name, false);
    if (!own && in->language & IMPEL__LANGUAGE_CPP)
        own = scope_find(&in->own, name, true);
    // A loop's variable is kept until the end of the block around the loop. But no variable can be
    // called, so it does not hide a function.
    if (own && !(own->kind == OWN_VALUE && own->depth > 0 && is_function && is_called(name))) {
        next->kind = own->kind == OWN_EXTERNAL ? TOKEN_EXTERNAL : TOKEN_OWN;
        return own->kind == OWN_TYPE || own->kind == OWN_TAG;
    }
    if (in->op && (share(next, find_definition(in->op, name)) ||
                   (!(is_function && is_called(name)) && share(next, find_struct(in->op, name)))))
        return next->shared.type != NULL;
    const bool is_usable = row && (!is_function || is_called(name) || !in->op);
    next->kind = is_usable ? TOKEN_DIALECT : TOKEN_UNKNOWN;
    return is_usable && row->kind == NAME_TYPE;
}

static void declare(reader *in, token *next)
{
    const bracket *const block = innermost_block(in);
    in->expects = EXPECT_ANYTHING;
    in->tag_word.length = 0;
    next->kind = TOKEN_OWN;
    next->is_declared = true;
    if (block->holds_members)
        return;
    // Outside all braces, a text declares a function or a constant, and in brackets its parameters.
    const bool is_parameter = in->braces == 0 && innermost(in)->opener == '(';
    if (in->braces == 0 && !is_parameter) {
        next->kind = TOKEN_DIALECT;
        if (in->op ? share(next, find_definition(in->op, next->text)) : next->row != NULL)
            return;
    }
    next->kind = block->declares == OWN_EXTERNAL ? TOKEN_EXTERNAL : TOKEN_OWN;
    scope_add(&in->own, next->text,
              (own_name){.kind = block->declares,
                         .depth = in->braces + is_parameter,
                         .is_pointer = in->has_star});
}

// Tells C++'s `float(x)` from a declaration with a parenthesis, such as `float (*rows)[2]`.
static bool is_cast(const reader *in, lexeme type)
{
    const lexeme opener = lexeme_after(type);
    const lexeme before = in->previous;
    if (in->expects == EXPECT_DECLARATOR || !lexeme_is_among(opener, "({") ||
        (lexeme_is_name(before) && !lexeme_is(before, "return") && !lexeme_is(before, "else")))
        return false;
    const lexeme follower = lexeme_after_group(opener);
    const bool starts_statement =
        lexeme_is_among(before, ";}") || (lexeme_is(before, "{") && lexeme_is(follower, ";"));
    return !lexeme_is_among(follower, "[(=") && (!starts_statement || lexeme_is(type, "void"));
}

static void pass_type(reader *in, token *next)
{
    next->is_cast = is_cast(in, next->text);
    in->expects = next->is_cast ? EXPECT_ANYTHING : EXPECT_DECLARATOR;
    innermost(in)->is_declaring |= !next->is_cast;
}

static void pass_reserved_word(reader *in, token *next)
{
    const lexeme word = next->text;
    next->kind = TOKEN_DIALECT;
    if (lexeme_is(word, "struct") || lexeme_is(word, "union") || lexeme_is(word, "enum")) {
        in->tag_word = word;
        innermost(in)->is_declaring = true;
    } else if (lexeme_is(word, "typedef") || lexeme_is(word, "extern")) {
        innermost_block(in)->declares = lexeme_is(word, "typedef") ? OWN_TYPE : OWN_EXTERNAL;
    } else if (next->row->kind == NAME_KEYWORD) {
        in->expects = EXPECT_ANYTHING;
    } else if (next->row->kind != NAME_QUALIFIER) {
        pass_type(in, next);
    }
}

static void pass_tag(reader *in, token *next)
{
    const bool is_defined_here = lexeme_is_among(lexeme_after(next->text), "{;");
    in->expects = EXPECT_DECLARATOR;
    if (is_defined_here)
        scope_add(&in->own, next->text, (own_name){.kind = OWN_TAG, .depth = in->braces});
    if (scope_find(&in->own, next->text, true))
        next->kind = TOKEN_OWN;
    else if (!in->op || (!share(next, find_definition(in->op, next->text)) &&
                         !share(next, find_struct(in->op, next->text))))
        next->kind = innermost(in)->holds_members ? TOKEN_OWN : TOKEN_UNKNOWN;
}

static bool is_label(const reader *in, lexeme name)
{
    if (lexeme_is(in->previous, "goto"))
        return true;
    if (!lexeme_is(lexeme_after(name), ":"))
        return false;
    if (lexeme_is_among(in->previous, ";{}"))
        return true;
    // Elsewhere the colon is more often that of a `case` or a `?`.
    for (lexeme at = lexeme_at(in->text.bytes); at.length > 0; at = lexeme_after(at)) {
        if (lexeme_is(at, "goto") && lexemes_equal(lexeme_after(at), name))
            return lexeme_is_among(in->previous, ":)") || lexeme_is(in->previous, "else");
    }
    return false;
}

static void pass_ordinary_name(reader *in, token *next)
{
    const bool is_type = in->expects != EXPECT_DECLARATOR && look_up(in, next);
    const lexeme follower = lexeme_after(next->text);
    const bool hides_type = lexeme_is_among(follower, "=;[") ||
                            (lexeme_is(follower, ",") && innermost(in)->opener == '{');
    if (is_type && !(in->expects == EXPECT_TYPE_OR_DECLARATOR && hides_type))
        pass_type(in, next);
    else if (in->expects != EXPECT_ANYTHING)
        declare(in, next);
}

// A name after `std::` is the library's, whatever else has that name.
static void pass_qualified_name(reader *in, token *next)
{
    next->row = find_row(in, next->text, true);
    const bool is_type = next->row && next->row->kind == NAME_TYPE;
    const bool is_function =
        next->row && name_is_called(next->row) && (is_called(next->text) || !in->op);
    next->kind = is_type || is_function ? TOKEN_DIALECT : TOKEN_UNKNOWN;
    if (is_type)
        pass_type(in, next);
}

// A device knows such a type as a number, so the word `enum` before it must go.
static bool is_adopted_enum(const reader *in, lexeme name)
{
    return in->op && !lexeme_is(lexeme_after(name), "{") && !scope_find(&in->own, name, true) &&
           find_definition(in->op, name).type;
}

static void pass_name(reader *in, token *next)
{
    const lexeme before = in->previous;
    if (!lexeme_is_name(before))
        in->first_word = next->text;
    next->kind = TOKEN_OWN;
    if (lexeme_is(before, ".") || lexeme_is(before, "->"))
        return;
    if (lexeme_is(next->text, "enum") && is_adopted_enum(in, lexeme_after(next->text))) {
        next->text = lexeme_after(next->text);
        pass_ordinary_name(in, next);
        return;
    }
    if (lexeme_is(next->text, "std") && lexeme_is(lexeme_after(next->text), "::")) {
        next->text = lexeme_after(lexeme_after(next->text));
        pass_qualified_name(in, next);
        return;
    }
    next->row = find_row(in, next->text, false);
    if (is_reserved(next->row))
        pass_reserved_word(in, next);
    else if (in->tag_word.length > 0 && before.start == in->tag_word.start)
        pass_tag(in, next);
    else if (!is_label(in, next->text))
        pass_ordinary_name(in, next);
}

bool reader_next(reader *in, token *next)
{
    const char *const rest = in->previous.start + in->previous.length;
    const lexeme read = lexeme_at(rest);
    *next = (token){TOKEN_PLAIN, .gap = {rest, (size_t)(read.start - rest)}, .text = read};
    // C++'s `::sqrt` is the plain name.
    if (lexeme_is(read, "::") && lexeme_is_name(lexeme_after(read)))
        next->text = lexeme_after(read);
    if (lexeme_is_name(next->text)) {
        pass_name(in, next);
    } else {
        next->kind = starts_number(read.start) ? TOKEN_NUMBER : TOKEN_PLAIN;
        pass_symbol(in, read);
    }
    in->previous = next->text;
    return read.length > 0;
}
