// What reproducible mode adds to the fixed order of the reduce and scan tasks: one canonical NaN.
#ifndef ALGORITHMS_LOWERING_REPRODUCIBLE_H
#define ALGORITHMS_LOWERING_REPRODUCIBLE_H

#include "algorithms/lowering/lowering.h"

// Whether totals of `type` must have the fixed order, which no other task gives.
bool must_reproduce(lowering *job, const impel_type *type);

typedef struct totals_target {
    expr view; // for the task to write
    expr output;
    impel_length length;
} totals_target;

// These go before and after the task that writes `length` totals, which then reach `output`.
totals_target begin_totals(lowering *job, impel_length length, expr output);
void end_totals(lowering *job, const totals_target *totals);

#endif
