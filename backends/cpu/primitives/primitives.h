// The plan and enqueue slots of each primitive. An enqueue does the work before it returns.
#ifndef BACKENDS_CPU_PRIMITIVES_H
#define BACKENDS_CPU_PRIMITIVES_H

#include "base/tasks.h"
#include <impel/backend.h>

// All but nth_element, whose expansion is as good as anything here.
// clang-format off
#define CPU_PRIMITIVES(m) \
    BASIC_TASKS(m) \
    m(SCAN_IN_RUNS, scan_in_runs, ~) m(SEGMENTED_REDUCE, segmented_reduce, ~) \
    m(SEGMENTED_SCAN, segmented_scan, ~) m(SEGMENTED_SORT, segmented_sort, ~) \
    m(EXTREMES, extremes, ~) m(TOP_K, top_k, ~) m(RUN_LENGTH_DECODE, run_length_decode, ~)
// clang-format on

#define CPU_DECLARE_SLOTS(NAME, name, ...)                                  \
    impel_status cpu_plan_##name(const impel_task *task, impel_plan *plan); \
    impel_status cpu_run_##name(const impel_task *task, const impel_plan *plan, void *queue);
CPU_PRIMITIVES(CPU_DECLARE_SLOTS)

#endif
