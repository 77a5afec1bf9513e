// Adds tasks to a call. Also declares the expansions, which replace a high-level task that no
// backend takes.
#ifndef ALGORITHMS_LOWERING_TASKS_H
#define ALGORITHMS_LOWERING_TASKS_H

#include "algorithms/lowering/lowering.h"
#include "base/tasks.h"

// add_scan_task(job, length, (impel_scan_task){...}), and the like for every other task.
#define DECLARE_ADD(NAME, name, ...) \
    void add_##name##_task(lowering *job, impel_length length, impel_##name##_task task);
ALL_TASKS(DECLARE_ADD)

// An expansion adds simpler tasks that together do the work of `task`. It runs while the call is
// planned, when the algorithm's arguments are no longer available, so it can use only `task`.
#define DECLARE_EXPANSION(NAME, name, ...) \
    void expand_##name(lowering *job, impel_length length, const impel_##name##_task *task);
HIGH_LEVEL_TASKS(DECLARE_EXPANSION)
DECLARE_EXPANSION(RADIX_SORT, radix_sort, ~)       // for halves
DECLARE_EXPANSION(REDUCE_BY_KEY, reduce_by_key, ~) // for reproducible totals, and for chunks

// Adds a copy of a task whose `abi_minor` is already set, such as one from another call's outline.
// Does not add it to this call's outline. Returns the copy.
const impel_task *add_task_again(lowering *job, const impel_task *task);

void add_map(lowering *job, impel_length length, expr input, expr output);

// Evaluates `elements` into a temporary, and gives that.
expr materialize(lowering *job, impel_length length, expr elements);

#endif
