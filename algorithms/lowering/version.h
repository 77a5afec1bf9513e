// Works out which version of the plugin ABI a task needs, so that no older plugin is offered it.
#ifndef ALGORITHMS_LOWERING_VERSION_H
#define ALGORITHMS_LOWERING_VERSION_H

#include <impel/task.h>

// The first minor version that has the task's primitive, and every kind of view, built-in operator
// and number type in `views`. Any of those views may be NULL.
uint32_t task_abi_minor(const impel_task *task, const impel_view *const *views, size_t view_count);

// Whether the task is a radix sort of 16-bit floats, which version 1.0 of the ABI did not have.
bool task_sorts_halves(const impel_task *task);

#endif
