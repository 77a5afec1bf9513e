// A combiner is the associative operator of a reduction or a scan, with the type that it
// accumulates in.
#ifndef ALGORITHMS_LOWERING_COMBINER_H
#define ALGORITHMS_LOWERING_COMBINER_H

#include "algorithms/lowering/function.h"

typedef struct combiner {
    function op;
    const impel_type *type; // of the totals
} combiner;

// A user's operator accumulates in its result type. A built-in one uses the type of `output`, or
// `input` if the output takes any type. Sums and products of halves accumulate in float; `output`
// is then changed so that it rounds each total to a half.
combiner open_combiner(lowering *job, const impel_op *op, sink *output, const impel_type *input);

// The operator in the form that a task takes: a view that combines arguments 0 and 1.
expr combiner_operator(lowering *job, const combiner *combine);

#endif
