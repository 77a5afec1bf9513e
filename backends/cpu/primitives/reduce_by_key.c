// The reduce-by-key primitive. A tile's runs are totalled on their own. The run that is open at its
// end goes to the next tile, and is written by the one in which it closes.
#include "backends/cpu/primitives/primitives.h"
#include "backends/cpu/primitives/run_totals.h"
#include "backends/cpu/threads/relay.h"

#include <string.h>

typedef struct keyed_job {
    cpu_job job;
    cpu_runs_plan runs;
    const cpu_program *keys_out;
    const cpu_program *values_out;
    const cpu_program *count;
    uint64_t out_capacity;
} keyed_job;

typedef struct keyed_run {
    cpu_relay relay;
    const keyed_job *keyed;
    uint64_t length;
    cpu_element open;
} keyed_run;

impel_status cpu_plan_reduce_by_key(const impel_task *task, impel_plan *plan)
{
    keyed_job *keyed = cpu_job_begin(task, plan, sizeof *keyed);
    if (!keyed)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    const impel_reduce_by_key_task *asked = &task->as.reduce_by_key;
    cpu_job *job = &keyed->job;
    const uint64_t capacity = task->length.capacity;
    keyed->out_capacity = asked->out_capacity;
    keyed->runs = cpu_plan_runs(job, asked, capacity);
    const uint64_t tile = keyed->runs.tile;
    keyed->keys_out = cpu_compile_write(&job->compiler, asked->keys_out, tile);
    keyed->values_out = cpu_compile_write(&job->compiler, asked->values_out, tile);
    keyed->count = cpu_compile_write(&job->compiler, asked->count, 1);
    if (asked->out_capacity < capacity)
        plan->may_fault = true;
    cpu_limit_workers(job, divide_up(capacity, tile));
    return cpu_job_finish(job);
}

static void reduce_tile(void *context, const cpu_worker *worker, uint64_t tile)
{
    keyed_run *run = context;
    const keyed_job *keyed = run->keyed;
    const uint32_t size = keyed->runs.combiner.size;
    const uint64_t start = tile * keyed->runs.tile;
    cpu_combiner combiner;
    cpu_combiner_bind(&combiner, &keyed->runs.combiner, worker);
    const cpu_tile_runs runs = cpu_total_runs(&keyed->runs, &combiner, start,
                                              min_u64(keyed->runs.tile, run->length - start));
    const bool continues = runs.first_continues;
    char *totals = runs.totals;
    const uint64_t begun = runs.count - continues;

    cpu_relay_wait(&run->relay, tile);
    const uint64_t before = run->relay.count;
    run->relay.count += begun;
    if (continues)
        cpu_combine(&combiner, 1, &run->open, totals, totals);
    else
        memcpy(totals - size, &run->open, size);
    memcpy(&run->open, totals + (runs.count - 1) * size, size);
    cpu_relay_pass(&run->relay, tile);

    cpu_write_within(worker, keyed->keys_out, keyed->out_capacity, before, begun,
                     runs.keys + (continues ? keyed->runs.key_size : 0));
    const uint64_t inherited = tile > 0;
    cpu_write_within(worker, keyed->values_out, keyed->out_capacity, before - inherited,
                     begun + inherited - 1, inherited && !continues ? totals - size : totals);
}

impel_status cpu_run_reduce_by_key(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const keyed_job *keyed = plan->state;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    keyed_run run = {.keyed = keyed, .length = cpu_length(&caller, task->length, keyed->job.count)};
    cpu_job_run(plan, run.length, divide_up(run.length, keyed->runs.tile), reduce_tile, &run);
    if (run.length > 0)
        cpu_write_within(&caller, keyed->values_out, keyed->out_capacity, run.relay.count - 1, 1,
                         &run.open);
    cpu_write(&caller, keyed->count, 0, 1, &run.relay.count);
    return IMPEL_OK;
}
