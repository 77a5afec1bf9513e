// The plan and enqueue slots of each primitive. An enqueue does the work before it returns.
#ifndef BACKENDS_CPU_PRIMITIVES_H
#define BACKENDS_CPU_PRIMITIVES_H

#include "base/tasks.h"
#include <impel/backend.h>

// A search is left to its expansion, for which the evaluator has a step.
// clang-format off
#define CPU_TASKS(m) \
    BASIC_TASKS(m) \
    m(SCAN_IN_RUNS, scan_in_runs, ~) m(SEGMENTED_REDUCE, segmented_reduce, ~) \
    m(SEGMENTED_SCAN, segmented_scan, ~) m(SEGMENTED_SORT, segmented_sort, ~) \
    m(EXTREMES, extremes, ~) m(TOP_K, top_k, ~) m(NTH_ELEMENT, nth_element, ~) \
    m(RUN_LENGTH_DECODE, run_length_decode, ~) m(SCAN_FROM, scan_from, ~) \
    m(SEGMENTED_EXTREME, segmented_extreme, ~) m(SEGMENTED_TOP_K, segmented_top_k, ~) \
    m(COLUMN_REDUCE, column_reduce, ~) m(COLUMN_SCAN, column_scan, ~) \
    m(REDUCE_BY_INDEX, reduce_by_index, ~) m(SELECT_IN_PLACE, select_in_place, ~) \
    m(FOR_EACH_GROUP, for_each_group, ~)
// clang-format on

#define CPU_DECLARE_SLOTS(NAME, name, ...)                                  \
    impel_status cpu_plan_##name(const impel_task *task, impel_plan *plan); \
    impel_status cpu_run_##name(const impel_task *task, const impel_plan *plan, void *queue);
CPU_TASKS(CPU_DECLARE_SLOTS)

#endif
