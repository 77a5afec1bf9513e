// Resizes an item of a call's outline, so that it can be planned as if its arguments had other
// sizes.
#ifndef ALGORITHMS_NOTES_SIZES_H
#define ALGORITHMS_NOTES_SIZES_H

#include "algorithms/lowering/outline.h"

typedef struct sizes {
    uint64_t length;
    uint64_t width; // a segment's mean length, or a number of bins, columns, keys or key bits
    uint64_t k;     // of a top-k
} sizes;

// The greatest sizes that the item can have. A size that does not apply to the item is 1.
sizes greatest_sizes(const outline_item *item);

// Adds the item's tasks to `job` with the `given` sizes. If `given` is NULL, the item keeps its
// own.
void add_resized(lowering *job, const outline_item *item, const sizes *given);

#endif
