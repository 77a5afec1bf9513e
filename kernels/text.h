// A string that grows. Running out of memory is remembered, and checked once at the end.
#ifndef KERNELS_TEXT_H
#define KERNELS_TEXT_H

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

#endif
