// The associative operators of reductions and scans.
#ifndef ALGORITHMS_LOWERING_COMBINER_H
#define ALGORITHMS_LOWERING_COMBINER_H

#include "algorithms/lowering/function.h"

typedef struct combiner {
    function op;
    const impel_type *type; // of the totals
} combiner;

// A built-in operator works in the type of `output`, or in `input` if it has none. Sums and
// products of halves work in float, and `output` is then made to round them.
combiner open_combiner(lowering *job, const impel_op *op, sink *output, const impel_type *input);

// The combination of arguments 0 and 1, for a task.
expr combiner_operator(lowering *job, const combiner *combine);

#endif
