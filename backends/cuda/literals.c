// Finds compound literals by their shape: one name in parentheses, then a brace.
#include "literals.h"

#include <stdbool.h>
#include <string.h>

static const char spaces[] = " \t\n";
static const char name_characters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

typedef struct word {
    const char *start;
    size_t length;
} word;

static bool is(word found, const char *text)
{
    return found.length == strlen(text) && strncmp(found.start, text, found.length) == 0;
}

static word word_from(const char *at)
{
    at += strspn(at, spaces);
    return (word){at, strspn(at, name_characters)};
}

static word word_before(const char *source, const char *end)
{
    while (end > source && strchr(spaces, end[-1]))
        end--;
    const char *start = end;
    while (start > source && strchr(name_characters, start[-1]))
        start--;
    return (word){start, (size_t)(end - start)};
}

// The same shape after a keyword is a condition, and right after a name it is a macro's argument.
static bool opens_expression(const char *source, const char *parenthesis)
{
    const word before = word_before(source, parenthesis);
    if (is(before, "if") || is(before, "while") || is(before, "switch"))
        return false;
    return before.length == 0 || is(before, "return") ||
           before.start + before.length != parenthesis;
}

void rewrite_compound_literals(char *source)
{
    for (char *open = strchr(source, '('); open; open = strchr(open + 1, '(')) {
        word type = word_from(open + 1);
        while (is(type, "const") || is(type, "struct"))
            type = word_from(type.start + type.length);
        char *close = open + (word_from(type.start + type.length).start - open);
        if (type.length == 0 || is(type, "void") || *close != ')' ||
            *word_from(close + 1).start != '{' || !opens_expression(source, open))
            continue;
        memset(open, ' ', (size_t)(type.start - open));
        *close = ' ';
    }
}
