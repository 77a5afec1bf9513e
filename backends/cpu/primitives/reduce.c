// The reduce primitive. Tiles and parts are aligned powers of two, so their totals are nodes of the
// reproducible tree however many workers there are.
#include "backends/cpu/primitives/combiner.h"
#include "backends/cpu/primitives/primitives.h"

#include <string.h>

enum {
    TILE_BYTES = 8 * 1024,
    PARTS_PER_WORKER = 32,
    SCRATCH_PERCENT = 2,
};

typedef struct reduce_job {
    cpu_job job;
    const cpu_program *input;
    const cpu_program *initial;
    const cpu_program *output;
    cpu_combiner_plan combiner;
    uint64_t max_parts;
    uint64_t totals; // of the parts
    uint64_t stack;
    uint64_t buffer;
} reduce_job;

typedef struct reduce_run {
    const reduce_job *reduce;
    uint64_t length;
    uint64_t part;
    char *totals;
} reduce_run;

impel_status cpu_plan_reduce(const impel_task *task, impel_plan *plan)
{
    reduce_job *reduce = cpu_job_begin(task, plan, sizeof *reduce);
    if (!reduce)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    const impel_reduce_task *asked = &task->as.reduce;
    cpu_job *job = &reduce->job;
    const uint64_t capacity = task->length.capacity;
    const uint64_t size = asked->input->type->size;
    const uint64_t tile = cpu_tile(TILE_BYTES, size, capacity);
    const uint64_t tiles = cpu_divide_up(capacity, tile);
    reduce->input = cpu_compile_read(&job->compiler, asked->input, tile);
    reduce->initial = cpu_compile_read(&job->compiler, asked->initial, 1);
    reduce->output = cpu_compile_write(&job->compiler, asked->output, 1);
    reduce->combiner = cpu_plan_combiner(job, asked->combine, task->reproducible, capacity);
    cpu_plan_combiner_tiles(job, &reduce->combiner, tile, false);
    reduce->stack = cpu_reserve_private(job, cpu_bit_width(tiles) * size);
    reduce->buffer = cpu_reserve_private(job, cpu_buffer_bytes(reduce->input, tile));
    cpu_limit_workers(job, tiles);
    cpu_limit_memory(job, capacity, size, SCRATCH_PERCENT);
    reduce->max_parts = cpu_min(tiles, (uint64_t)job->workers * PARTS_PER_WORKER);
    reduce->totals = cpu_reserve_shared(job, reduce->max_parts * size);
    return cpu_job_finish(job);
}

static void reduce_part(void *context, const cpu_worker *worker, uint64_t part)
{
    const reduce_run *run = context;
    const reduce_job *reduce = run->reduce;
    const uint64_t tile = reduce->combiner.tile;
    cpu_combiner combiner;
    cpu_combiner_bind(&combiner, &reduce->combiner, worker);
    void *stack = cpu_private(worker, reduce->stack);
    void *buffer = cpu_private(worker, reduce->buffer);
    const uint64_t end = cpu_min(run->length, (part + 1) * run->part);
    uint64_t tiles = 0;
    for (uint64_t start = part * run->part; start < end; start += tile) {
        const uint64_t count = cpu_min(tile, end - start);
        cpu_element next;
        combiner.ahead = cpu_uncached(reduce->input, run->length, start + tile);
        cpu_combiner_total(&combiner, count, cpu_read(worker, reduce->input, start, count, buffer),
                           &next);
        cpu_combiner_push(&combiner, stack, tiles++, &next);
    }
    cpu_combiner_collapse(&combiner, stack, tiles, run->totals + part * reduce->combiner.size);
}

impel_status cpu_run_reduce(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const reduce_job *reduce = plan->state;
    const uint32_t size = reduce->combiner.size;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    reduce_run run = {
        .reduce = reduce,
        .length = cpu_length(&caller, task->length, reduce->job.count),
        .part = reduce->combiner.tile,
        .totals = cpu_shared(plan, reduce->totals),
    };
    while (cpu_divide_up(run.length, run.part) > reduce->max_parts)
        run.part *= 2;
    const uint64_t parts = cpu_divide_up(run.length, run.part);
    cpu_job_run(plan, run.length, parts, reduce_part, &run);

    cpu_combiner combiner;
    cpu_combiner_bind(&combiner, &reduce->combiner, &caller);
    void *stack = cpu_private(&caller, reduce->stack);
    for (uint64_t part = 0; part < parts; part++)
        cpu_combiner_push(&combiner, stack, part, run.totals + part * size);
    cpu_element total;
    memset(&total, 0, size);
    if (parts > 0)
        cpu_combiner_collapse(&combiner, stack, parts, &total);
    if (reduce->initial) {
        cpu_element initial;
        cpu_evaluate(&caller, reduce->initial, 0, 1, NULL, NULL, parts > 0 ? &initial : &total);
        if (parts > 0)
            cpu_combine(&combiner, 1, &initial, &total, &total);
    }
    cpu_write(&caller, reduce->output, 0, 1, &total);
    return IMPEL_OK;
}
