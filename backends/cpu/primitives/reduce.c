// The reduce primitive.
#include "backends/cpu/primitives/primitives.h"
#include "backends/cpu/primitives/reducer.h"

#include <string.h>

enum {
    TILE_BYTES = 8 * 1024
};

typedef struct reduce_job {
    cpu_job job;
    const cpu_program *initial;
    const cpu_program *output;
    cpu_reducer reducer;
} reduce_job;

impel_status cpu_plan_reduce(const impel_task *task, impel_plan *plan)
{
    reduce_job *reduce = cpu_job_begin(task, plan, sizeof *reduce);
    if (!reduce)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    const impel_reduce_task *asked = &task->as.reduce;
    cpu_job *job = &reduce->job;
    const uint64_t capacity = task->length.capacity;
    const uint64_t tile = cpu_tile(TILE_BYTES, asked->input->type->size, capacity);
    reduce->initial = cpu_compile_read(&job->compiler, asked->initial, 1);
    reduce->output = cpu_compile_write(&job->compiler, asked->output, 1);
    reduce->reducer.combiner = cpu_plan_combiner(job, asked->combine, task->reproducible, capacity);
    cpu_limit_workers(job, divide_up(capacity, tile));
    cpu_plan_reducer(job, &reduce->reducer, asked->input, capacity, tile);
    return cpu_job_finish(job);
}

impel_status cpu_run_reduce(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const reduce_job *reduce = plan->state;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    const uint64_t length = cpu_length(&caller, task->length, reduce->job.count);
    cpu_element total;
    memset(&total, 0, reduce->reducer.combiner.size);
    if (length > 0)
        cpu_reduce_stretch(&reduce->reducer, NULL, 0, length, &total);
    if (reduce->initial) {
        cpu_element initial;
        cpu_combiner combiner;
        cpu_combiner_bind(&combiner, &reduce->reducer.combiner, &caller);
        cpu_evaluate(&caller, reduce->initial, 0, 1, NULL, NULL, length > 0 ? &initial : &total);
        if (length > 0)
            cpu_combine(&combiner, 1, &initial, &total, &total);
    }
    cpu_write(&caller, reduce->output, 0, 1, &total);
    return IMPEL_OK;
}
