// The scratch holds what is shared, and then each worker's own memory and blocks.
#include "backends/cpu/threads/job.h"

#include "backends/cpu/machine.h"
#include "backends/cpu/threads/threads.h"

enum {
    LARGE_INPUT = 1 << 24,      // elements; a smaller input may use as much memory as this one
    ALWAYS_PARALLEL = 1 << 18,  // elements
    WORTH_WAKING_NS = 30 * 1000 // the least work that pays for waking other threads
};

typedef struct job_loop {
    const impel_plan *plan;
    cpu_job_body body;
    void *context;
} job_loop;

void *cpu_job_begin(const impel_task *task, impel_plan *plan, size_t state_bytes)
{
    cpu_job *job = cpu_services->plan_allocate(plan, state_bytes);
    if (!job)
        return NULL;
    plan->state = job;
    job->compiler = (cpu_compiler){.plan = plan,
                                   .level = cpu_machine_level(plan->info->features),
                                   .has_avx512 = plan->info->features & IMPEL_FEATURE_AVX512};
    job->workers = plan->info->compute_units;
    job->count = cpu_job_count(job, task->length);
    return job;
}

const cpu_program *cpu_job_count(cpu_job *job, impel_length length)
{
    if (length.count)
        job->compiler.plan->may_fault = true;
    return cpu_compile_read(&job->compiler, length.count, 1);
}

static uint64_t reserve(uint64_t *total, uint64_t bytes)
{
    const uint64_t offset = *total;
    *total += cpu_whole_lines(bytes);
    return offset;
}

uint64_t cpu_reserve_shared(cpu_job *job, uint64_t bytes)
{
    return reserve(&job->shared_bytes, bytes);
}

uint64_t cpu_reserve_private(cpu_job *job, uint64_t bytes)
{
    return reserve(&job->private_bytes, bytes);
}

static uint64_t worker_bytes(const cpu_job *job)
{
    return job->private_bytes + cpu_whole_lines(job->compiler.block_bytes);
}

void cpu_limit_workers(cpu_job *job, uint64_t most)
{
    job->workers = (uint32_t)max_u64(1, min_u64(job->workers, most));
}

void cpu_limit_memory(cpu_job *job, uint64_t capacity, uint64_t element_bytes, uint32_t percent)
{
    if (job->workers == 1)
        return;
    const double budget =
        (double)max_u64(capacity, LARGE_INPUT) * (double)element_bytes * percent / 100;
    // One worker's share is left for what is shared.
    const double affordable = budget / (double)(worker_bytes(job) + CPU_LINE_BYTES) - 1;
    if (affordable < job->workers)
        cpu_limit_workers(job, affordable < 1 ? 1 : (uint64_t)affordable);
}

impel_status cpu_job_finish(cpu_job *job)
{
    const uint64_t bytes = job->shared_bytes + job->workers * worker_bytes(job);
    job->compiler.plan->scratch_bytes = bytes ? bytes + CPU_LINE_BYTES : 0;
    return job->compiler.status;
}

void *cpu_shared(const impel_plan *plan, uint64_t offset)
{
    return (void *)(cpu_whole_lines((uintptr_t)cpu_address(plan->scratch)) + offset);
}

cpu_worker cpu_worker_at(const impel_plan *plan, uint32_t index)
{
    const cpu_job *job = plan->state;
    const uint64_t offset = job->shared_bytes + index * worker_bytes(job);
    return (cpu_worker){
        .level = job->compiler.level,
        .has_avx512 = job->compiler.has_avx512,
        .index = index,
        .memory = cpu_shared(plan, offset),
        .blocks = cpu_shared(plan, offset + job->private_bytes),
        .fault = (void *)cpu_address(plan->fault),
    };
}

uint64_t cpu_length(const cpu_worker *worker, impel_length length, const cpu_program *count)
{
    uint64_t value = length.capacity;
    if (count)
        cpu_evaluate(worker, count, 0, 1, NULL, NULL, &value);
    if (value > length.capacity)
        cpu_fault(worker, IMPEL_FAULT_COUNT);
    return min_u64(value, length.capacity);
}

static void run_item(void *context, uint32_t thread, uint64_t item)
{
    const job_loop *loop = context;
    const cpu_worker worker = cpu_worker_at(loop->plan, thread);
    loop->body(loop->context, &worker, item);
}

void cpu_job_run(const impel_plan *plan, uint64_t elements, uint64_t items, cpu_job_body body,
                 void *context)
{
    job_loop loop = {plan, body, context};
    uint32_t threads = cpu_job_workers(plan);
    uint64_t done = 0;
    // An operator may cost anything, so only the clock can tell whether few elements are little
    // work.
    if (threads > 1 && items > 1 && elements < ALWAYS_PARALLEL) {
        const uint64_t started = cpu_nanoseconds();
        run_item(&loop, 0, done++);
        const uint64_t remaining = (cpu_nanoseconds() - started) * (items - 1);
        threads = (uint32_t)min_u64(threads, 1 + remaining / WORTH_WAKING_NS);
    }
    cpu_threads_run(threads, done, items, run_item, &loop);
}
