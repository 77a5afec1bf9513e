// Arithmetic that finds an element's row or column from its index.
#ifndef ALGORITHMS_LOWERING_INDICES_H
#define ALGORITHMS_LOWERING_INDICES_H

#include "algorithms/lowering/lowering.h"

// A uint64_t index, with an exclusive upper bound. A small bound allows a faster division.
typedef struct index_below {
    expr index;
    uint64_t bound;
} index_below;

expr index_quotient(lowering *job, index_below index, expr divisor);
expr index_remainder(lowering *job, index_below index, expr divisor);

// The number of rows in a matrix, at every index.
expr matrix_rows(lowering *job, impel_length length, uint64_t columns);

// Converts an index in column-major order to the element's position in a matrix that is stored in
// row-major order.
expr index_transposed(lowering *job, index_below index, impel_length length, uint64_t columns);

#endif
