// Work down the columns of a matrix that is stored row after row.
//
// A matrix is a range whose length is a multiple of `columns`. Rows are read whole, so these are
// much faster than segmented algorithms on impel_transposed, whose results they give, to the bit
// under a reproducible policy. For work along the rows, pass impel_rows to the algorithms of
// segmented.h.
#ifndef IMPEL_MATRIX_H
#define IMPEL_MATRIX_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// output[c] combines `initial` and the elements of column c, from the top. Nothing overlaps
// `output`. Scratch: up to an eighth of the matrix.
IMPEL_CALL impel_status impel_reduce_columns(const impel_policy *policy, impel_range matrix,
                                             uint64_t columns, impel_range output,
                                             impel_range initial, impel_op combine);

// Each element of `output` combines the same element of `matrix` with all those above it. `output`
// may be `matrix`. Scratch: up to an eighth of the matrix.
IMPEL_CALL impel_status impel_inclusive_scan_columns(const impel_policy *policy, impel_range matrix,
                                                     uint64_t columns, impel_range output,
                                                     impel_op combine);

// Each element of `output` combines `initial` with the elements of `matrix` that are above it.
// `output` may be `matrix`. Scratch: up to an eighth of the matrix.
IMPEL_CALL impel_status impel_exclusive_scan_columns(const impel_policy *policy, impel_range matrix,
                                                     uint64_t columns, impel_range output,
                                                     impel_range initial, impel_op combine);

IMPEL_END_DECLARATIONS

#endif
