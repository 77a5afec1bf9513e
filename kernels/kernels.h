// Plans a task with the generated kernels, for a target that the caller chooses. `impel pack` needs
// this to plan for devices that are not present.
#ifndef KERNELS_KERNELS_H
#define KERNELS_KERNELS_H

#include "kernels/binding.h"

// On success, `plan->state` is the first of the task's kernels.
impel_status kernels_plan_for(kernel_target target, const impel_task *task, impel_plan *plan);

#endif
