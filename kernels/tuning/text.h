// Tile shapes as text, which impel/tuning.h describes.
#ifndef KERNELS_TUNING_TEXT_H
#define KERNELS_TUNING_TEXT_H

#include "base/text.h"
#include "kernels/tuning/shapes.h"

// Replaces the rows that `text` gives, and counts them. NULL gives none.
uint32_t shapes_read(const char *text, shape_table *table);

void shapes_print(const shape_table *table, text_buffer *to);

#endif
