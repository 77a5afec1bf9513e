// The least and the greatest key of the whole input.
#include "backends/cpu/primitives/primitives.h"
#include "backends/cpu/primitives/seeker.h"

enum {
    BYTES_PER_WORKER = 8 * 1024
};

typedef struct extremes_job {
    cpu_job job;
    const cpu_program *outputs[CPU_SIDES]; // NULL for a side that is not wanted
    cpu_seeker seeker;
} extremes_job;

impel_status cpu_plan_extremes(const impel_task *task, impel_plan *plan)
{
    extremes_job *extremes = cpu_job_begin(task, plan, sizeof *extremes);
    if (!extremes)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    const impel_extremes_task *asked = &task->as.extremes;
    cpu_job *job = &extremes->job;
    const uint64_t capacity = task->length.capacity;
    extremes->outputs[CPU_LEAST] = cpu_compile_write(&job->compiler, asked->least, 1);
    extremes->outputs[CPU_GREATEST] = cpu_compile_write(&job->compiler, asked->greatest, 1);
    extremes->seeker = (cpu_seeker){.wants = {asked->least != NULL, asked->greatest != NULL}};
    cpu_limit_workers(job, divide_up(capacity, BYTES_PER_WORKER / asked->keys->type->size));
    cpu_plan_seeker(job, &extremes->seeker, asked->keys, asked->less, capacity);
    return cpu_job_finish(job);
}

impel_status cpu_run_extremes(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const extremes_job *extremes = plan->state;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    const uint64_t length = cpu_length(&caller, task->length, extremes->job.count);
    uint64_t found[CPU_SIDES] = {0, 0};
    if (length > 0)
        cpu_seek(&extremes->seeker, NULL, 0, length, found);
    for (cpu_side side = CPU_LEAST; side < CPU_SIDES; side++) {
        if (extremes->outputs[side])
            cpu_write(&caller, extremes->outputs[side], 0, 1, &found[side]);
    }
    return IMPEL_OK;
}
