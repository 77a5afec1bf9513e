// Comparing fields that are arrays, such as strings of a fixed width.
#ifndef ALGORITHMS_LOWERING_ARRAYS_H
#define ALGORITHMS_LOWERING_ARRAYS_H

#include "algorithms/lowering/lowering.h"

// Values that, compared one after another, order a column as its elements would.
typedef struct column_pieces {
    const expr *each;
    uint32_t count; // 0 if the call has failed
} column_pieces;

// A column that is not an array is its only piece. An array of narrow integers is packed into
// unsigned words, with its first element highest. Any other array gives its elements.
column_pieces pieces_of_column(lowering *job, expr whole, uint32_t position);

#endif
