// Lexemes, on top of base/token.h's rules.
#include "dialect/lexeme.h"

#include "base/token.h"
#include <stdint.h>

// Compilers take `$` and UTF-8 in names.
static bool is_name_letter(char letter)
{
    return starts_name(letter) || letter == '$' || (unsigned char)letter >= 0x80;
}

static bool continues_name(char letter)
{
    return is_name_letter(letter) || is_digit(letter);
}

// C++ lets a quote separate digits, as in 1'000.
static size_t number_length(const char *text)
{
    size_t length = token_length(text);
    while (text[length] == '\'' && continues_name(text[length + 1]))
        length += 1 + token_length(text + length + 1);
    return length;
}

static size_t length_at(const char *text)
{
    // Only those symbols are joined whose halves would be taken for something else.
    static const char pairs[][2] = {{'-', '-'}, {'-', '>'}, {':', ':'}, {'=', '='}};
    size_t length = 0;
    if (is_name_letter(text[0])) {
        while (continues_name(text[length]))
            length++;
        return length;
    }
    if (starts_number(text))
        return number_length(text);
    for (size_t i = 0; i < sizeof pairs / sizeof pairs[0]; i++) {
        if (text[0] == pairs[i][0] && text[1] == pairs[i][1])
            return 2;
    }
    return text[0] ? token_length(text) : 0;
}

lexeme lexeme_at(const char *text)
{
    for (;; text += token_length(text)) {
        text += strspn(text, " \t\r\n\f\v");
        if (text[0] != '/' || (text[1] != '/' && text[1] != '*'))
            return (lexeme){text, length_at(text)};
    }
}

lexeme lexeme_after(lexeme before)
{
    return lexeme_at(before.start + before.length);
}

bool lexeme_is(lexeme read, const char *spelling)
{
    return token_is(read.start, read.length, spelling);
}

bool lexemes_equal(lexeme a, lexeme b)
{
    return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

bool lexeme_is_name(lexeme read)
{
    return read.length > 0 && is_name_letter(*read.start);
}

bool lexeme_is_among(lexeme read, const char *symbols)
{
    return read.length == 1 && strchr(symbols, *read.start);
}

lexeme lexeme_after_group(lexeme read)
{
    int32_t depth = 0;
    do {
        depth += lexeme_is_among(read, "([{") - lexeme_is_among(read, ")]}");
        read = lexeme_after(read);
    } while (depth > 0 && read.length > 0);
    return read;
}
