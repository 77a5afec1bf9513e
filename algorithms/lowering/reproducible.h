// Makes the NaNs in totals the same on every device. Reproducible mode needs this as well as the
// fixed order of the reduce and scan tasks.
#ifndef ALGORITHMS_LOWERING_REPRODUCIBLE_H
#define ALGORITHMS_LOWERING_REPRODUCIBLE_H

#include "algorithms/lowering/lowering.h"

// Whether totals of `type` must be combined in the fixed order. Of the basic tasks, only reduce and
// scan have that order.
bool must_reproduce(lowering *job, const impel_type *type);

typedef struct totals_target {
    expr view; // for the task to write
    expr output;
    impel_length length;
} totals_target;

// Call these before and after adding the task that writes `length` totals. The task writes to
// `view`, and the totals reach `output`, with canonical NaNs if must_reproduce holds.
totals_target begin_totals(lowering *job, impel_length length, expr output);
void end_totals(lowering *job, const totals_target *totals);

#endif
