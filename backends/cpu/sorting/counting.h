// Sorts narrow keys that have no values by counting them, since equal ones cannot be told apart.
#ifndef BACKENDS_CPU_COUNTING_H
#define BACKENDS_CPU_COUNTING_H

#include "backends/cpu/threads/job.h"

typedef struct cpu_counting_sort {
    const impel_plan *plan;
    uint32_t size;
    uint32_t flip; // turns a key's place in the order into its bits
    uint64_t parts;
    uint64_t tables; // of counts, one for each part
    uint64_t ends;   // of each key's run
} cpu_counting_sort;

bool cpu_counting_suits(const impel_radix_sort_task *task, uint64_t capacity);
cpu_counting_sort cpu_plan_counting(cpu_job *job, const impel_radix_sort_task *task,
                                    uint64_t capacity);
void cpu_sort_by_counting(const cpu_counting_sort *sort, void *keys, uint64_t count);

#endif
