// The first k keys of the whole input, where k is small.
#include "backends/cpu/primitives/best_keys.h"
#include "backends/cpu/primitives/primitives.h"

enum {
    KEYS_PER_WORKER = 1 << 16
};

typedef struct top_job {
    cpu_job job;
    const cpu_program *k;
    cpu_best_keys best;
} top_job;

impel_status cpu_plan_top_k(const impel_task *task, impel_plan *plan)
{
    const impel_top_k_task *asked = &task->as.top_k;
    const uint64_t capacity = task->length.capacity;
    const uint64_t workers =
        max_u64(1, min_u64(plan->info->compute_units, capacity / KEYS_PER_WORKER));
    if (cpu_best_keys_parts(capacity, asked->k.capacity) < workers)
        return IMPEL_DECLINED;
    top_job *top = cpu_job_begin(task, plan, sizeof *top);
    if (!top)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    top->k = cpu_job_count(&top->job, asked->k);
    cpu_limit_workers(&top->job, workers);
    cpu_plan_best_keys(&top->job, &top->best, asked, capacity);
    return cpu_job_finish(&top->job);
}

impel_status cpu_run_top_k(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const top_job *top = plan->state;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    const uint64_t length = cpu_length(&caller, task->length, top->job.count);
    const uint64_t k = min_u64(length, cpu_length(&caller, task->as.top_k.k, top->k));
    if (k > 0)
        cpu_write_best_keys(&top->best, NULL, 0, length, k, 0);
    return IMPEL_OK;
}
