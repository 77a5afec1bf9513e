// A macro operator's text is made after the preprocessor has run. By then `isspace(c)` has become a
// read of a table in glibc, and <tgmath.h> has turned `sqrt(x)` into a compiler's built-in.
#include "dialect/unexpand.h"

#include "base/arithmetic.h"
#include "dialect/lexeme.h"
#include <string.h>

#define MAX_CAPTURES 4

// A pattern is lexemes, of which three kinds stand for more than themselves:
//     $        anything with balanced brackets, up to the pattern's next lexeme
//     start$   the rest of a name that begins with `start`
//     @        any number of names, each followed by a comma
// In a replacement, $1 is what the first `$` or `start$` matched, and so on.
typedef struct phrase {
    const char *pattern;
    const char *replacement;
} phrase;

static const phrase phrases[] = {
    {"__attribute__(())", "IMPEL_GLOBAL"},
    {"__attribute__((,))", "IMPEL_IN_GROUP"},
    {"(void *)0", "NULL"}, // C++ would not convert it to another pointer
    {"_Pragma($)", ""},
    {"static_cast<$>($)", "(($1)($2))"},

    // glibc's assert, in GNU C and then in the other languages.
    {"__extension__({ if ($); else __assert_fail($); })", "assert($1)"},
    {"__assert_fail($)", "assert(0)"},

    // glibc's <ctype.h>, its fpclassify under -Os, and its printf under _FORTIFY_SOURCE.
    {"(*__ctype_b_loc())[$] & (unsigned short int)_IS$", "is$2($1)"},
    {"__extension__({ int __res; if (sizeof($) > 1) {$} else __res = (*__ctype_tolower_loc $})",
     "tolower($1)"},
    {"__extension__({ int __res; if (sizeof($) > 1) {$} else __res = (*__ctype_toupper_loc $})",
     "toupper($1)"},
    {"_Generic(($), float: __fpclassifyf $)", "fpclassify($1)"},
    {"__printf_chk($,", "printf("},

    // <tgmath.h>, of gcc and then of clang. Its rules for real numbers are those of C++.
    {"__builtin_tgmath($, $, @", "std::$2("},
    {"(__typeof__(__tg_promote $))", ""},
    {"__tg_$", "std::$1"},
};

typedef struct match {
    lexeme captures[MAX_CAPTURES]; // each may span many lexemes
    uint32_t capture_count;
    const char *end;
} match;

// Moves `*at` to the first `stop` outside brackets. A pattern may itself leave a bracket open, so
// closing ones are passed over too.
static bool skip_to(lexeme stop, lexeme *at)
{
    while (at->length > 0 && !lexemes_equal(*at, stop))
        *at = lexeme_after_group(*at);
    return at->length > 0;
}

// Matches one lexeme of a pattern, and moves `*at` past what it matched.
static bool match_one(lexeme wanted, lexeme *at, match *found)
{
    const lexeme first = *at;
    const size_t fixed = wanted.length - 1;
    if (lexeme_is(wanted, "@")) {
        while (lexeme_is_name(*at) && lexeme_is(lexeme_after(*at), ","))
            *at = lexeme_after(lexeme_after(*at));
        found->end = at->start;
        return true;
    }
    if (lexeme_is(wanted, "$")) {
        const bool is_closed = skip_to(lexeme_after(wanted), at);
        found->captures[found->capture_count++] =
            (lexeme){first.start, (size_t)(at->start - first.start)};
        return is_closed;
    }
    if (wanted.start[fixed] == '$') {
        if (first.length <= fixed || memcmp(first.start, wanted.start, fixed) != 0)
            return false;
        found->captures[found->capture_count++] =
            (lexeme){first.start + fixed, first.length - fixed};
    } else if (!lexemes_equal(first, wanted)) {
        return false;
    }
    found->end = first.start + first.length;
    *at = lexeme_after(first);
    return true;
}

static bool matches(const char *pattern, lexeme at, match *found)
{
    *found = (match){.end = at.start};
    for (lexeme wanted = lexeme_at(pattern); wanted.length > 0; wanted = lexeme_after(wanted)) {
        if (!match_one(wanted, &at, found))
            return false;
    }
    return true;
}

static const phrase *phrase_at(lexeme at, const char *end, match *found)
{
    for (const phrase *each = phrases; each < phrases + COUNT_OF(phrases); each++) {
        if (*each->pattern == *at.start && matches(each->pattern, at, found) && found->end <= end)
            return each;
    }
    return NULL;
}

static void unexpand_span(text_buffer *to, lexeme span);

static void replace(text_buffer *to, const char *replacement, const match *found)
{
    text_add(to, " "); // or it might join the name before it
    for (const char *at = replacement; *at; at++) {
        if (*at == '$')
            unexpand_span(to, found->captures[*++at - '1']);
        else
            text_append(to, at, 1);
    }
    text_add(to, " ");
}

static void unexpand_span(text_buffer *to, lexeme span)
{
    const char *const end = span.start + span.length;
    const char *copied = span.start;
    for (lexeme at = lexeme_at(span.start); at.start < end;) {
        match found;
        const phrase *const known = phrase_at(at, end, &found);
        if (known) {
            text_append(to, copied, (size_t)(at.start - copied));
            replace(to, known->replacement, &found);
            copied = found.end;
        }
        at = known ? lexeme_at(found.end) : lexeme_after(at);
    }
    text_append(to, copied, (size_t)(end - copied));
}

void unexpand(text_buffer *to, const char *text)
{
    unexpand_span(to, (lexeme){text, strlen(text)});
}
