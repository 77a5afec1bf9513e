// Converts tile shapes to and from text, the form in which plugins, `impel tune` and IMPEL_TUNE
// give them. impel/tuning.h describes the format.
#ifndef KERNELS_TUNING_TEXT_H
#define KERNELS_TUNING_TEXT_H

#include "base/text.h"
#include "kernels/tuning/shapes.h"

// Replaces the rows that `text` has entries for, and returns the number of valid entries. `text`
// may be NULL.
uint32_t shapes_read(const char *text, shape_table *table);

void shapes_print(const shape_table *table, text_buffer *to);

#endif
