// Text files line by line, however they were saved: LF, CRLF or CR, with or without a UTF-8 mark.
#ifndef EXAMPLE_LINES_H
#define EXAMPLE_LINES_H

#include <stdint.h>

typedef struct lines {
    const char *name; // for messages
    char *text;       // the whole file, which the caller frees
    char *rest;
    uint64_t number; // of the latest line, from 1
} lines;

// Reads a file, or standard input for "-". Fails if it is not plain text.
lines lines_read(const char *path);

// The next line that is not blank, from its first visible character, or NULL at the end. The caller
// may overwrite it, and the text before it.
char *lines_next(lines *file);

// Fails with the file's name and the latest line's number before the message.
__attribute__((format(printf, 2, 3))) _Noreturn void lines_fail(const lines *file,
                                                                const char *format, ...);

#endif
