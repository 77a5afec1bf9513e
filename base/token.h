// Just enough of C's lexical rules to find the names in an operator's text.
#ifndef BASE_TOKEN_H
#define BASE_TOKEN_H

#include <stdbool.h>
#include <string.h>

static inline bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static inline bool starts_name(char letter)
{
    return letter == '_' || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

static inline bool starts_number(const char *text)
{
    return is_digit(text[0]) || (text[0] == '.' && is_digit(text[1]));
}

static inline size_t quoted_length(const char *text)
{
    size_t length = 1;
    while (text[length] && text[length] != text[0])
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length + (text[length] != '\0');
}

// The length of the name, number, quoted text or comment that starts at `text`, or 1 for any other
// character.
static inline size_t token_length(const char *text)
{
    size_t length = 1;
    if (starts_name(text[0])) {
        while (starts_name(text[length]) || is_digit(text[length]))
            length++;
    } else if (starts_number(text)) {
        while (starts_name(text[length]) || is_digit(text[length]) || text[length] == '.' ||
               ((text[length] == '+' || text[length] == '-') && strchr("eEpP", text[length - 1])))
            length++;
    } else if (text[0] == '"' || text[0] == '\'') {
        length = quoted_length(text);
    } else if (strncmp(text, "//", 2) == 0) {
        length = strcspn(text, "\n");
    } else if (strncmp(text, "/*", 2) == 0) {
        const char *const end = strstr(text + 2, "*/");
        length = end ? (size_t)(end + 2 - text) : strlen(text);
    }
    return length;
}

static inline bool token_is(const char *start, size_t length, const char *word)
{
    return strncmp(start, word, length) == 0 && word[length] == '\0';
}

static inline bool is_identifier(const char *text)
{
    return text && starts_name(text[0]) && text[token_length(text)] == '\0';
}

#endif
