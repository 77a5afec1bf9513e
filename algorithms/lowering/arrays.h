// Lets comparisons work on struct fields that are arrays, such as strings of a fixed width.
#ifndef ALGORITHMS_LOWERING_ARRAYS_H
#define ALGORITHMS_LOWERING_ARRAYS_H

#include "algorithms/lowering/lowering.h"

// A column (a field of a struct or a tuple) split into pieces. Comparing the pieces
// lexicographically gives the same order as comparing the column's elements.
typedef struct column_pieces {
    const expr *each;
    uint32_t count; // 0 if the call has failed
} column_pieces;

// Splits field `position` of `whole`. A field that is not an array is a single piece. An array of
// integers narrower than 64 bits is packed into unsigned words, with earlier elements in the higher
// bits. Any other array has one piece for each element.
column_pieces pieces_of_column(lowering *job, expr whole, uint32_t position);

#endif
