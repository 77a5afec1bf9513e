// What the primitives share: laying out the scratch, and spreading work over threads. Running a
// task cannot fail, so all of its memory is set aside while it is planned.
#ifndef BACKENDS_CPU_JOB_H
#define BACKENDS_CPU_JOB_H

#include "backends/cpu/evaluation/program.h"

// The first member of each primitive's state.
typedef struct cpu_job {
    cpu_compiler compiler;
    const cpu_program *count; // of the task's length
    uint32_t workers;
    uint64_t shared_bytes;
    uint64_t private_bytes; // of each worker
} cpu_job;

// Planning.

// Makes the plan's state, or gives NULL if memory ran out.
void *cpu_job_begin(const impel_task *task, impel_plan *plan, size_t state_bytes);

const cpu_program *cpu_job_count(cpu_job *job, impel_length length);

// These give offsets for cpu_shared and cpu_private.
uint64_t cpu_reserve_shared(cpu_job *job, uint64_t bytes);
uint64_t cpu_reserve_private(cpu_job *job, uint64_t bytes);

// Uses no more than `most` workers. There is always one.
void cpu_limit_workers(cpu_job *job, uint64_t most);

// Keeps the workers' memory, as reserved so far, under `percent` of a large input.
void cpu_limit_memory(cpu_job *job, uint64_t capacity, uint64_t element_bytes, uint32_t percent);

impel_status cpu_job_finish(cpu_job *job);

// Leaves a high-level task to its expansion, unless planning has failed.
static inline impel_status cpu_job_decline(const cpu_job *job)
{
    return job->compiler.status == IMPEL_OK ? IMPEL_DECLINED : job->compiler.status;
}

// Running.

static inline uint32_t cpu_job_workers(const impel_plan *plan)
{
    return ((const cpu_job *)plan->state)->workers;
}

// The calling thread is worker 0.
cpu_worker cpu_worker_at(const impel_plan *plan, uint32_t index);

// Work that all are to share is asked for with a `worker` of NULL, and finished by the caller.
static inline cpu_worker cpu_worker_or_caller(const impel_plan *plan, const cpu_worker *worker)
{
    return worker ? *worker : cpu_worker_at(plan, 0);
}

void *cpu_shared(const impel_plan *plan, uint64_t offset);

static inline void *cpu_private(const cpu_worker *worker, uint64_t offset)
{
    return (void *)((uintptr_t)worker->memory + offset);
}

uint64_t cpu_length(const cpu_worker *worker, impel_length length, const cpu_program *count);

typedef void (*cpu_job_body)(void *context, const cpu_worker *worker, uint64_t item);

// Runs `body` for each of `items`, which start in order and cover `elements` between them.
void cpu_job_run(const impel_plan *plan, uint64_t elements, uint64_t items, cpu_job_body body,
                 void *context);

// The same, but if `worker` is not NULL, that one runs all the items.
static inline void cpu_job_run_on(const impel_plan *plan, const cpu_worker *worker,
                                  uint64_t elements, uint64_t items, cpu_job_body body,
                                  void *context)
{
    if (!worker)
        cpu_job_run(plan, elements, items, body, context);
    for (uint64_t item = 0; worker && item < items; item++)
        body(context, worker, item);
}

#endif
