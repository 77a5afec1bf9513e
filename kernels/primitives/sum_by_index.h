// The form of reduce_by_index for sums of numbers into many bins.
#ifndef KERNELS_SUM_BY_INDEX_H
#define KERNELS_SUM_BY_INDEX_H

#include "kernels/primitives/primitives.h"

// Whether the operator, the number of bins and the device allow it.
bool sum_by_index_suits(const kernel *built, const impel_task *task);

// The caller has bound the task's length, views and operator, and `bin_count`.
impel_status sum_by_index_plan(kernel *built, const impel_task *task);

bool sum_by_index_was_planned(const kernel *built);
impel_status sum_by_index_launch(kernel *built, const impel_task *task, void *queue);

#endif
