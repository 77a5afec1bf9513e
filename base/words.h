// Parses the comma-separated lists in environment variables, ignoring case and spaces.
#ifndef BASE_WORDS_H
#define BASE_WORDS_H

#include <stdbool.h>
#include <string.h>

#define WORD_BYTES 64

// Copies the next entry of `*list` to `word` in lower case, and advances `*list`. An entry that is
// too long to be a name is cut short. Returns false at the end of the list, or if it is NULL.
static inline bool next_word(const char **list, char word[WORD_BYTES])
{
    size_t length = 0;
    for (; *list && **list && (**list != ',' || length == 0); ++*list) {
        const char letter = **list;
        // This avoids tolower, whose result depends on the locale.
        if (!strchr(", \t\r\n", letter) && length + 1 < WORD_BYTES)
            word[length++] = (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
    }
    word[length] = '\0';
    return length > 0;
}

static inline bool list_has_word(const char *list, const char *wanted)
{
    char word[WORD_BYTES];
    while (next_word(&list, word))
        if (strcmp(word, wanted) == 0)
            return true;
    return false;
}

#endif
