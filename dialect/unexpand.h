// Undoes the expansions of the C library's macros that no device could compile.
#ifndef DIALECT_UNEXPAND_H
#define DIALECT_UNEXPAND_H

#include "base/text.h"

// Appends `text`, with each such expansion replaced by plain words of the dialect.
void unexpand(text_buffer *to, const char *text);

#endif
