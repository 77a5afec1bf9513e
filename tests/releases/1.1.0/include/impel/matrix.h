// Reductions and scans down the columns of a row-major matrix.
//
// A matrix is a range that holds one row after another, so its length must be a multiple of
// `columns`. To work along the rows instead, pass impel_rows to the algorithms of segmented.h.
//
// These functions give the same results as the segmented algorithms do on impel_transposed, bit for
// bit under a reproducible policy. They are much faster, because they read whole rows.
//
// The rules that all algorithms share, and terms such as "scratch", are in impel.h.
#ifndef IMPEL_MATRIX_H
#define IMPEL_MATRIX_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// Reduces each column of `matrix`, whose rows have `columns` elements. output[c] combines `initial`
// and then the elements of column c, from top to bottom.
//
// `output` must not overlap `matrix`. Scratch: up to an eighth of the size of `matrix`.
IMPEL_CALL impel_status impel_reduce_columns(const impel_policy *policy, impel_range matrix,
                                             uint64_t columns, impel_range output,
                                             impel_range initial, impel_op combine);

// Writes an inclusive scan of each column of `matrix`, whose rows have `columns` elements. `output`
// has the shape of `matrix`. Each of its elements combines the column from the top row down to and
// including its own row.
//
// `output` may be `matrix`. Scratch: up to an eighth of the size of `matrix`.
IMPEL_CALL impel_status impel_inclusive_scan_columns(const impel_policy *policy, impel_range matrix,
                                                     uint64_t columns, impel_range output,
                                                     impel_op combine);

// Writes an exclusive scan of each column of `matrix`, whose rows have `columns` elements. `output`
// has the shape of `matrix`. Each of its elements combines `initial` and then the elements of the
// column that are above its own row.
//
// `output` may be `matrix`. Scratch: up to an eighth of the size of `matrix`.
IMPEL_CALL impel_status impel_exclusive_scan_columns(const impel_policy *policy, impel_range matrix,
                                                     uint64_t columns, impel_range output,
                                                     impel_range initial, impel_op combine);

IMPEL_END_DECLARATIONS

#endif
