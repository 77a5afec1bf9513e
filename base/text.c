// Appends to a text_buffer. New room is zeroed and never filled completely, so the text ends in a
// NUL.
#include "base/text.h"

#include "base/allocate.h"
#include <stdio.h>
#include <string.h>

static bool make_room(text_buffer *to, size_t more)
{
    if (to->failed || to->length + more < to->room)
        return !to->failed;
    const size_t room = 2 * (to->length + more) + 256;
    char *const bytes = host_allocate(room);
    to->failed = !bytes;
    if (!bytes)
        return false;
    if (to->bytes)
        memcpy(bytes, to->bytes, to->length);
    host_release(to->bytes);
    to->bytes = bytes;
    to->room = room;
    return true;
}

void text_append(text_buffer *to, const char *bytes, size_t length)
{
    if (length == 0 || !make_room(to, length))
        return;
    memcpy(to->bytes + to->length, bytes, length);
    to->length += length;
}

void text_add(text_buffer *to, const char *string)
{
    text_append(to, string, strlen(string));
}

void text_print(text_buffer *to, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (!make_room(to, length))
        return;
    va_start(arguments, format);
    to->length += (size_t)vsnprintf(to->bytes + to->length, length + 1, format, arguments);
    va_end(arguments);
}

void text_take(text_buffer *to, text_buffer *from)
{
    to->failed = to->failed || from->failed;
    text_append(to, from->bytes, from->length);
    text_release(from);
}

void text_release(text_buffer *released)
{
    host_release(released->bytes);
    *released = (text_buffer){0};
}

bool set_add(text_buffer *set, const void *address)
{
    for (size_t at = 0; at < set->length; at += sizeof address)
        if (memcmp(set->bytes + at, &address, sizeof address) == 0)
            return false;
    text_append(set, (const char *)&address, sizeof address);
    return !set->failed;
}

short_text make_name(const char *format, ...)
{
    short_text made;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    return made;
}
