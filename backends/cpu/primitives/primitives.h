// The plan and enqueue slots of each primitive. An enqueue does the work before it returns.
#ifndef BACKENDS_CPU_PRIMITIVES_H
#define BACKENDS_CPU_PRIMITIVES_H

#include <impel/backend.h>

#define CPU_PRIMITIVES(m)                                                                         \
    m(MAP, map) m(REDUCE, reduce) m(SCAN, scan) m(SELECT, select) m(REDUCE_BY_KEY, reduce_by_key) \
        m(RADIX_SORT, radix_sort) m(MERGE_SORT, merge_sort) m(MERGE, merge) m(FIND, find)         \
            m(HISTOGRAM, histogram)

#define CPU_DECLARE_SLOTS(NAME, name)                                       \
    impel_status cpu_plan_##name(const impel_task *task, impel_plan *plan); \
    impel_status cpu_run_##name(const impel_task *task, const impel_plan *plan, void *queue);
CPU_PRIMITIVES(CPU_DECLARE_SLOTS)

#endif
