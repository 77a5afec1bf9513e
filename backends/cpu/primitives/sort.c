// The radix sort and the merge sort of a whole array.
#include "backends/cpu/primitives/primitives.h"
#include "backends/cpu/sorting/counting.h"
#include "backends/cpu/sorting/sorter.h"

typedef struct sort_job {
    cpu_job job;
    const impel_view *keys;
    const impel_view *values;
    const cpu_sorter *sorter; // NULL if the keys are counted
    cpu_counting_sort counting;
} sort_job;

static impel_status plan_sort(const impel_task *task, impel_plan *plan, const impel_view *keys,
                              const impel_view *values, impel_comparison order)
{
    sort_job *sort = cpu_job_begin(task, plan, sizeof *sort);
    if (!sort)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    sort->keys = keys;
    sort->values = values;
    const uint64_t capacity = task->length.capacity;
    const cpu_sort_request request = {keys->type, values ? values->type->size : 0, order, capacity,
                                      .elements = capacity};
    if (order.by_radix && cpu_counting_suits(&task->as.radix_sort, capacity))
        sort->counting = cpu_plan_counting(&sort->job, &task->as.radix_sort, capacity);
    else
        sort->sorter = cpu_plan_sorter(&sort->job, &request);
    return cpu_job_finish(&sort->job);
}

impel_status cpu_plan_radix_sort(const impel_task *task, impel_plan *plan)
{
    const impel_radix_sort_task *asked = &task->as.radix_sort;
    const impel_comparison order = {NULL, (uint16_t)asked->begin_bit, (uint16_t)asked->end_bit,
                                    asked->descending, .by_radix = true};
    return plan_sort(task, plan, asked->keys, asked->values, order);
}

impel_status cpu_plan_merge_sort(const impel_task *task, impel_plan *plan)
{
    const impel_merge_sort_task *asked = &task->as.merge_sort;
    return plan_sort(task, plan, asked->keys, asked->values,
                     (impel_comparison){.less = asked->less});
}

impel_status cpu_run_radix_sort(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const sort_job *sort = plan->state;
    uint64_t length = task->length.capacity;
    if (sort->job.count) {
        const cpu_worker caller = cpu_worker_at(plan, 0);
        length = cpu_length(&caller, task->length, sort->job.count);
    }
    const cpu_columns rows = cpu_columns_of(sort->keys, sort->values);
    if (sort->sorter)
        sort->sorter->sort_together(sort->sorter, rows, length);
    else
        cpu_sort_by_counting(&sort->counting, rows.keys, length);
    return IMPEL_OK;
}

impel_status cpu_run_merge_sort(const impel_task *task, const impel_plan *plan, void *queue)
{
    return cpu_run_radix_sort(task, plan, queue); // the planned sorter knows which it is
}
