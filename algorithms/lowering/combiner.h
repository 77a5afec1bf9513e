// The associative operators of reductions and scans, plain and within segments.
#ifndef ALGORITHMS_LOWERING_COMBINER_H
#define ALGORITHMS_LOWERING_COMBINER_H

#include "algorithms/lowering/function.h"

typedef struct combiner {
    function op;
    const impel_type *type; // of the totals
} combiner;

// A built-in operator works in the type of `output`, or in `input` if it has none.
combiner open_combiner(lowering *job, const impel_op *op, const sink *output,
                       const impel_type *input);

expr combiner_apply(lowering *job, const combiner *combine, expr a, expr b);

// The combination of arguments 0 and 1, for a task.
expr combiner_operator(lowering *job, const combiner *combine);

// Running totals that start again where `is_head` holds.
void add_inclusive_scan_in_segments(lowering *job, impel_length length, const combiner *combine,
                                    expr values, expr is_head, expr output);

// Running totals from `initial` that start again after `is_tail` holds.
void add_exclusive_scan_in_segments(lowering *job, impel_length length, const combiner *combine,
                                    expr values, expr is_tail, expr initial, expr output);

#endif
