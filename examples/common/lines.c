// The one place where the examples' readers meet encodings and line ends.
#include "lines.h"

#include "example.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static char *read_all(FILE *stream, size_t *size)
{
    char *text = NULL;
    *size = 0;
    for (size_t capacity = 65536;; capacity *= 2) {
        text = resize(text, capacity, 1);
        *size += fread(text + *size, 1, capacity - *size, stream);
        if (*size < capacity) {
            text[*size] = '\0';
            return text;
        }
    }
}

lines lines_read(const char *path)
{
    const bool piped = strcmp(path, "-") == 0;
    const char *name = piped ? "standard input" : path;
    FILE *stream = piped ? stdin : fopen(path, "rb");
    if (!stream)
        fail("%s: %s", name, strerror(errno));

    size_t size = 0;
    char *text = read_all(stream, &size);
    if (ferror(stream))
        fail("%s: %s", name, strerror(errno));
    if (!piped)
        fclose(stream);

    if (starts_with(text, "\x1f\x8b"))
        fail("%s is compressed: pipe it through zcat, and give - as the file", name);
    if (starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff"))
        fail("%s is UTF-16: save it as UTF-8", name);
    if (strlen(text) != size)
        fail("%s is not plain text: byte %zu is zero", name, strlen(text) + 1);
    return (lines){.name = name, .text = text, .rest = text};
}

char *lines_next(lines *file)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";

    while (*file->rest != '\0') {
        char *line = file->rest;
        char *end = line + strcspn(line, "\r\n");
        file->rest = end + (starts_with(end, "\r\n") ? 2 : *end != '\0');
        file->number++;
        *end = '\0';

        if (starts_with(line, byte_order_mark)) // on any line, since files get joined
            line += strlen(byte_order_mark);
        line += strspn(line, " \t");
        if (*line != '\0')
            return line;
    }
    return NULL;
}

void lines_fail(const lines *file, const char *format, ...)
{
    char message[256];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    fail("%s: line %" PRIu64 ": %s", file->name, file->number > 0 ? file->number : 1, message);
}
