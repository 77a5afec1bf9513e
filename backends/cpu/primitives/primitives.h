// The plan and enqueue slots of each primitive. An enqueue does the work before it returns.
#ifndef BACKENDS_CPU_PRIMITIVES_H
#define BACKENDS_CPU_PRIMITIVES_H

#include "base/tasks.h"
#include <impel/backend.h>

#define CPU_DECLARE_SLOTS(NAME, name, ...)                                  \
    impel_status cpu_plan_##name(const impel_task *task, impel_plan *plan); \
    impel_status cpu_run_##name(const impel_task *task, const impel_plan *plan, void *queue);
ALL_TASKS(CPU_DECLARE_SLOTS)

#endif
