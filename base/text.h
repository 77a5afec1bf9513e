// A growing string, for building source code and messages. It remembers running out of memory in
// `failed`, so that the caller need check only once, at the end.
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/report.h"

// All zeros is an empty text.
typedef struct text_buffer {
    char *bytes;
    size_t length;
    size_t room;
    bool failed;
} text_buffer;

void text_append(text_buffer *to, const char *bytes, size_t length);
void text_add(text_buffer *to, const char *string);
PRINTF_LIKE(2) void text_print(text_buffer *to, const char *format, ...);

// Appends `from` and releases it.
void text_take(text_buffer *to, text_buffer *from);
void text_release(text_buffer *released);

// Uses a text_buffer as a set of addresses. Adds `address`, and returns true if it was not there
// before. Returns false if memory runs out.
bool set_add(text_buffer *set, const void *address);

#define SHORT_TEXT_BYTES 96

// An identifier or a short expression.
typedef struct short_text {
    char text[SHORT_TEXT_BYTES];
} short_text;

PRINTF_LIKE(1) short_text make_name(const char *format, ...);

#endif
