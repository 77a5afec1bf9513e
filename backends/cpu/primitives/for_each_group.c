// Work-group kernels. A thread runs one group after another, with the phases as plain loops.
#include "backends/cpu/primitives/primitives.h"
#include "backends/cpu/threads/job.h"

enum {
    SPANS_PER_WORKER = 16,
    BLOCK = 64, // of groups whose places are worked out at a time
};

typedef struct group_job {
    cpu_job job;
    const cpu_program *kernel;
} group_job;

typedef struct group_run {
    const cpu_program *kernel;
    uint64_t groups;
    uint64_t span;
} group_run;

impel_status cpu_plan_for_each_group(const impel_task *task, impel_plan *plan)
{
    group_job *all = cpu_job_begin(task, plan, sizeof *all);
    if (!all)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    all->kernel = cpu_compile_read(&all->job.compiler, task->as.for_each_group.kernel, BLOCK);
    cpu_limit_workers(&all->job, task->length.capacity);
    return cpu_job_finish(&all->job);
}

static void run_span(void *context, const cpu_worker *worker, uint64_t span)
{
    const group_run *run = context;
    const uint64_t end = min_u64(run->groups, (span + 1) * run->span);
    for (uint64_t start = span * run->span; start < end; start += BLOCK) {
        uint8_t no_results[BLOCK];
        cpu_evaluate(worker, run->kernel, start, min_u64(BLOCK, end - start), NULL, NULL,
                     no_results);
    }
}

impel_status cpu_run_for_each_group(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const group_job *all = plan->state;
    const uint64_t groups = task->length.capacity;
    group_run run = {all->kernel, groups, groups / all->job.workers / SPANS_PER_WORKER + 1};
    // A group may cost anything. With as many groups as workers, timing the first alone would
    // double the time, so those are always shared out.
    const uint64_t elements = groups <= 2 * (uint64_t)all->job.workers ? UINT64_MAX : groups;
    cpu_job_run(plan, elements, divide_up(groups, run.span), run_span, &run);
    return IMPEL_OK;
}
